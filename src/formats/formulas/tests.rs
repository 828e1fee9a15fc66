use std::time::Duration;

use super::*;
use crate::base::progress::Progress;
use crate::table::Cell;

#[test]
fn a_copied_formula_moves_only_what_has_no_dollar() {
    let (from, to) = (Cell { row: 2, col: 3 }, Cell { row: 5, col: 4 });
    for (formula, wanted) in [
        ("A2*$B2+B$1+$A$1", "B5*$B5+C$1+$A$1"),
        (
            "SUM('A1 (x)'!A1:B2,Two!A:A,3:$4)",
            "SUM('A1 (x)'!B4:C5,Two!B:B,6:$4)",
        ),
        (
            "LOG10(A1)&\"A1\"\"B2\"&Sales[A1]&1.5E+3",
            "LOG10(B4)&\"A1\"\"B2\"&Sales[A1]&1.5E+3",
        ),
        (
            "SUM(A1:INDEX(B:B,2):C3,#N/A,TAX)",
            "SUM(B4:INDEX(C:C,2):D6,#N/A,TAX)",
        ),
    ] {
        assert_eq!(moved(formula, from, to), wanted);
    }
}

#[test]
fn a_column_is_renamed_only_in_its_own_table() {
    let names = [
        ("Qty".into(), "Units".into()),
        ("Net".into(), "Net [EUR]".into()),
    ];
    for (formula, is_inside, wanted) in [
        (
            "SUM(sales[qty])+Other[Qty]&\"Sales[Qty]\"",
            false,
            "SUM(sales[Units])+Other[Qty]&\"Sales[Qty]\"",
        ),
        (
            "Sales[[#This Row],[Qty]:[Net]]",
            false,
            "Sales[[#This Row],[Units]:[Net '[EUR']]]",
        ),
        ("SUBTOTAL(109,[Net])", true, "SUBTOTAL(109,[[Net '[EUR']]])"),
        ("SUBTOTAL(109,[Net])", false, "SUBTOTAL(109,[Net])"),
    ] {
        assert_eq!(renamed(formula, "Sales", is_inside, &names), wanted);
    }
}

#[test]
fn nobody_waits_for_the_engine_past_the_limit_or_an_interruption() {
    let (progress, mut worker) = (Progress::default(), Worker::start(FormulaBook::default()));
    worker.time_limit = Duration::ZERO;
    let (release, held) = std::sync::mpsc::channel::<()>();
    assert_eq!(
        worker.run(&progress, move |_| held.recv().is_ok()),
        Err(Failure::TooSlow)
    );
    assert_eq!(worker.run(&progress, |_| true), Err(Failure::Busy));
    drop(release);

    let (_release, held) = std::sync::mpsc::channel::<()>();
    progress.interrupt();
    let interrupted =
        Worker::start(FormulaBook::default()).run(&progress, move |_| held.recv().is_ok());
    assert_eq!(interrupted, Err(Failure::Interrupted));
}

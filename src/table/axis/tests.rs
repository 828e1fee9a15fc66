//! An axis against a plain list of ids.

use super::*;

const LENGTH: u32 = 3000;

fn ids_of(axis: &Axis, count: usize) -> Vec<u32> {
    axis.stretches(Span::between(1, count as u32))
        .flat_map(|stretch| stretch.ids.iter())
        .collect()
}

/// Makes one random edit to both.
fn edit(axis: &mut Axis, plain: &mut Vec<u32>, next_id: &mut u32, rng: &mut fastrand::Rng) {
    let length = plain.len() as u32;
    match rng.u32(0..20) {
        0 => {
            let mut order: Vec<u32> = (1..=rng.u32(1..length)).collect();
            rng.shuffle(&mut order);
            let spans: Vec<Span> = order.iter().copied().map(Span::one).collect();
            axis.arrange(Span::between(1, order.len() as u32), &spans);
            let moved: Vec<u32> = order
                .iter()
                .map(|&position| plain[position as usize - 1])
                .collect();
            plain[..moved.len()].copy_from_slice(&moved);
        }
        1..10 => {
            let start = rng.u32(1..length - 200);
            let scattered = (start..start + rng.u32(1..200))
                .filter(|_| rng.u8(0..8) == 0)
                .map(Span::one);
            let mut spans = Span::coalesce(scattered);
            if spans.is_empty() {
                spans.push(Span::between(start, start + 150));
            }
            axis.delete(&spans);
            for span in spans.iter().rev() {
                plain.drain(span.first as usize - 1..span.last as usize);
            }
        }
        _ => {
            let (before, ids) = (
                rng.u32(1..length),
                Span::between(*next_id, *next_id + rng.u32(0..70)),
            );
            *next_id = ids.last + 1;
            axis.insert(before, &[ids]);
            plain.splice(before as usize - 1..before as usize - 1, ids.iter());
        }
    }
}

#[test]
fn an_axis_is_a_list_of_ids_whose_clones_never_change() {
    for seed in 0..4 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (mut axis, mut plain) = (Axis::default(), (1..=LENGTH).collect::<Vec<u32>>());
        let (mut next_id, mut versions) = (FIRST_NEW_ID, Vec::new());
        for _ in 0..120 {
            edit(&mut axis, &mut plain, &mut next_id, &mut rng);
            // Seeking a line builds the index, which the later edits must keep up.
            let id = plain[rng.usize(..plain.len())];
            assert_eq!(axis.id(axis.position(id).unwrap()), id);
            versions.push((axis.clone(), plain.clone()));
        }
        for (axis, plain) in versions.iter().step_by(15) {
            assert_eq!(&ids_of(axis, plain.len()), plain);
            let mut found = axis.find(Span::between(1, LENGTH));
            found.extend(axis.find(Span::between(FIRST_NEW_ID, next_id)));
            found.sort_by_key(|stretch| stretch.positions);
            assert!(
                found
                    .iter()
                    .flat_map(|stretch| stretch.ids.iter())
                    .eq(plain.iter().copied())
            );
            assert!(
                found
                    .iter()
                    .flat_map(|stretch| stretch.positions.iter())
                    .eq(1..=plain.len() as u32)
            );
        }
    }
}

#[test]
fn a_comparison_tells_deleted_inserted_and_moved_lines_apart() {
    let old = Axis::default();
    let mut new = old.clone();
    new.delete(&[Span::one(1), Span::between(4, 5)]);
    new.insert(1, &[Span::one(FIRST_NEW_ID)]);
    // The ids are now N 2 3 6 7, and become N 6 2 3 7.
    new.arrange(Span::between(2, 4), &[Span::one(4), Span::between(2, 3)]);
    let comparison = AxisComparison::new(&old, &new);
    let positions = |lines: &[Stretch]| {
        lines
            .iter()
            .map(|stretch| stretch.positions)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        positions(&comparison.deleted),
        [Span::one(1), Span::between(4, 5)]
    );
    assert_eq!(positions(&comparison.inserted), [Span::one(1)]);
    assert_eq!(
        comparison.moved,
        [
            (Span::one(6), Span::one(2)),
            (Span::between(2, 3), Span::between(3, 4))
        ]
    );
}

#[test]
fn axes_with_the_same_ids_are_equal_however_they_came_about() {
    let odd: Vec<Span> = (0..400).map(|n| Span::one(2 * n + 1)).collect();
    let (mut at_once, mut one_by_one) = (Axis::default(), Axis::default());
    at_once.delete(&odd);
    for &line in odd.iter().rev() {
        assert!(at_once != one_by_one);
        one_by_one.delete(&[line]);
    }
    assert!(at_once == one_by_one);
}

//! `story`. The tests that are ignored need Chromium, on the path or in `CHROMIUM`.

use std::process::Command;

use crate::scratch::Scratch;

const REPORT: &str =
    "Sales,,\nRegion,Shop,Qty\nSeoul,</script><img src=x onerror=alert(1)>,3\n,Quay,\"1,200\"\n";
const STEPS: &str = "DELETE ROW 1\nNUMBER [Qty]\nnote \"thousands <b>had</b> commas\"\nSET B2 mistake\nrevert 4\n\
    SORT [Qty] DESC\nCOMPUTE [Twice] = [Qty] * 2\nMERGE A2:A3\nTRANSPOSE\nstory out.html";

fn told() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("in.csv", REPORT);
    let ran = scratch.run(&["in.csv"], STEPS);
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    assert!(ran.stderr.contains("deleted or hidden"), "{}", ran.stderr);
    scratch
}

/// 2,000 rows, and 200 steps that each give a whole column new values or sort by it.
fn long() -> Scratch {
    let scratch = Scratch::new();
    let rows = (0..2000).map(|n| format!("row {n},{}\n", 1000 + n * 7919 % 10_007));
    scratch.write("in.csv", "k,v\n".to_owned() + &String::from_iter(rows));
    let script = "COMPUTE [v] = ROUND([v] * 1.013, 4)\n".repeat(9) + "SORT [v] DESC\n";
    scratch.ok(
        &["in.csv"],
        script.repeat(20) + "export out.csv\nstory out.html",
    );
    scratch
}

#[test]
fn it_has_the_steps_in_effect_and_no_value_as_markup() {
    let page = told().text("out.html");
    for text in [
        "had\\u003c/b> commas",
        "NUMBER [Qty]",
        "\"1,200\"",
        "\"Sales\"",
    ] {
        assert!(page.contains(text), "{text}");
    }
    for text in ["<img", "mistake", "http:", "https:", "`undo`"] {
        assert!(!page.contains(text), "{text}");
    }
}

#[test]
fn it_replaces_no_table_and_says_when_it_has_only_a_part() {
    let scratch = Scratch::new();
    scratch.write("in.html", "<table><tr><td>a</table>");
    scratch.refuses(&["in.html"], "story in.html", &["--force"]);
    scratch.refuses(&["in.html"], "story out.xlsx", &["web page"]);
    let ran = scratch.run(&["--size", "20000x2"], "SET A1:A20000 x\nstory out.html");
    assert!(ran.stderr.contains("first 10,000 rows"), "{}", ran.stderr);
}

/// Opens the page with `script` added, and gives the lines that this passes to `say`.
fn in_a_browser(scratch: &Scratch, script: &str) -> Vec<String> {
    let driver = format!(
        r#"<script>
        const one = (selector) => document.querySelector(selector);
        const texts = (selector) => [...document.querySelectorAll(selector)].map((it) => it.textContent).join("|");
        const cell = (name) => one(`#stage [data-cell="${{name}}"]`);
        const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {{ key, bubbles: true }}));
        const say = (text) => console.log(`SAID ${{encodeURIComponent(text)}} `);
        new MutationObserver((_, observer) => {{ observer.disconnect(); {script} }})
          .observe(one('#stage'), {{ childList: true }});
        </script>"#
    );
    scratch.write(
        "driven.html",
        scratch
            .text("out.html")
            .replace("<script id=", &format!("{driver}<script id=")),
    );
    let mut browser = Command::new(std::env::var("CHROMIUM").unwrap_or("chromium".into()));
    let quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync --enable-logging=stderr --virtual-time-budget=20000 --dump-dom";
    browser.args(quiet.split_whitespace());
    // It refuses to run as root with its sandbox. A folder that this test made shows who that is.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&scratch.path(".").metadata().unwrap()) == 0 {
        browser.arg("--no-sandbox");
    }
    browser.arg(format!(
        "--user-data-dir={}",
        scratch.path("profile").display()
    ));
    let output = browser.arg(scratch.path("driven.html")).output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(
        !log.contains("Uncaught") && !log.contains("Content Security"),
        "{log}"
    );
    let decoded = |said: &str| {
        let mut pieces = said.split(' ').next().unwrap().split('%');
        let mut bytes = Vec::from(pieces.next().unwrap());
        for piece in pieces {
            bytes.push(u8::from_str_radix(&piece[..2], 16).unwrap());
            bytes.extend(piece[2..].bytes());
        }
        String::from_utf8(bytes).unwrap()
    };
    log.split("SAID ").skip(1).map(decoded).collect()
}

#[test]
#[ignore = "it needs Chromium"]
fn a_reader_moves_through_the_steps_and_asks_where_a_value_came_from() {
    let script = r##"
        say(texts("#stage h2"));
        one("#next").click(); press("]");
        one(".sides button").click(); say(texts("td.deleted"));
        press("]"); say(texts("td.changed")); say(texts("blockquote"));
        press("]"); press("]"); say(texts("td.added"));
        cell("D2").click(); say(texts("#origin p"));
        press("Escape"); press("ArrowDown"); press("ArrowLeft"); press("ArrowLeft"); press("Enter"); say(texts("#origin h2"));
        press("]"); say(one("td.changed").rowSpan);
        press("]"); say(cell("B1").colSpan); say(texts("#stage tbody tr:nth-child(3) td"));
        say(document.querySelectorAll("img, #stage b").length);
        window.onbeforeprint(); say(document.querySelectorAll("#printed section").length);"##;
    assert_eq!(
        in_a_browser(&told(), script),
        [
            "As it came|As it is",
            "Sales||",
            "1200",
            "thousands <b>had</b> commas",
            "Twice|2400|6",
            "Worked out 2400 from 1200 in C2.|Turned 1,200 into 1200.|C4 had 1,200.",
            "B3 </script><img src=x onerror=alert(1)>",
            "2",
            "2",
            "Qty|1200|3",
            "0",
            "8",
        ]
    );
}

#[test]
#[ignore = "it needs Chromium"]
fn a_long_one_stays_small_and_ends_with_the_table_as_it_is() {
    let scratch = long();
    assert!(scratch.read("out.html").len() < 5_000_000);
    let script = r##"one("#steps li:last-child button").click();
        say(texts("#stage tbody tr:nth-child(2) td").replace("|", ","));
        cell("B2").click(); say(document.querySelectorAll("#origin li").length);"##;
    let first_row = scratch.text("out.csv").lines().nth(1).unwrap().to_owned();
    assert_eq!(in_a_browser(&scratch, script), [&first_row, "181"]);
}

//! The report in a real browser. This needs `chromium` on the path.

use std::process::Command;

use crate::support::assert_has;
use crate::support::report::{marked_up, page};

#[test]
fn it_opens_in_a_browser_with_no_error_and_fetches_nothing() {
    let folder = marked_up();
    let opened = |file: &str| {
        let quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
            --disable-component-update --disable-sync --enable-logging=stderr --dump-dom";
        let mut browser = Command::new("chromium");
        browser
            .args(quiet.split_whitespace())
            .arg(format!("--user-data-dir={}", folder.path("profile").display()));
        // As root it does not start otherwise.
        browser.args(
            (Command::new("id").arg("-u").output().unwrap().stdout == b"0\n").then_some("--no-sandbox"),
        );
        let output = browser.arg(folder.path(file)).output().unwrap();
        let complaints = String::from_utf8_lossy(&output.stderr).matches(":CONSOLE").count();
        (String::from_utf8(output.stdout).unwrap(), complaints)
    };
    // The page forbids all fetching, so any that it tried would be a complaint, as would a faulty drawing.
    folder.write("spoilt.html", page(&folder).replace("</body>", "<img src=x><svg><rect x=NaN /></svg>"));
    let (document, complaints) = opened("report.html");
    assert_eq!((complaints, opened("spoilt.html").1), (0, 2));
    assert_has(&document, "<title>test · Lookalive</title>");
    assert_eq!(document.matches("<svg").count(), 2);
}

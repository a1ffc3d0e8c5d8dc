//! What `check` says of a whole file.

use std::fs;

use crate::support::{Home, Ran, run};

fn check(text: &str, options: &str) -> Ran {
    let home = Home::new();
    fs::write(home.path("in"), text).unwrap();
    home.run(&format!("check --file in {options}"))
}

#[test]
fn skipped_lines_are_counted_even_when_quiet_and_strict_skips_none() {
    let text = "Mine\n2 4 1 3\n-----\n3 1 4 2\nFound 2 of them";
    check(text, "-q").gives(0, "2 valid placements\n").says("skipped 3 lines").says("1, 3, 5");
    check(text, "--strict").refuses("line 1");
    assert!(
        check("2 4 1 3\n\n3 1 4 2", "-q --strict").gives(0, "2 valid placements\n").err.is_empty()
    );
}

#[test]
fn a_refused_file_gets_no_verdict() {
    for format in ["text", "json"] {
        check("1 1 1 2\n2 4 1 3\n2 4 l 3", &format!("--format {format}")).refuses("line 3");
    }
}

#[test]
fn a_placement_unlike_the_first_gets_a_warning() {
    check("1 3 5 2 4\n2 4 1 3", "-q").says("line 2 has n = 4");
    check("1 3 5 2 4\n2 4 1 3 0", "-q").says("line 2 has n = 5 and counts from 0");
}

#[test]
fn complete_names_duplicates_and_missing_solutions() {
    let all = run("list 8").out;
    let lines = Vec::from_iter(all.lines());
    check(&all, "--complete").gives(0, "complete: 92 of 92 solutions for n = 8\n");
    let expected = format!(
        "duplicate: line 92 repeats line 4\nmissing: {}\nnot complete: 91 of 92 solutions for n = 8, and 1 duplicate\n",
        lines[0]
    );
    check(&[&lines[1..], &[lines[4]]].concat().join("\n"), "--complete").gives(1, &expected);
    let some = check(&lines[..52].join("\n"), "--complete");
    assert!(
        some.out.starts_with(&format!("missing: {}", lines[52])) && some.out.contains("52 of 92"),
        "{some:?}"
    );
    assert_eq!(check(&(all + "1 1 1 1 2 2 2 2"), "--complete").status, 1);

    let last = check("1 3 0 2", "--complete --format json").json_lines().pop().unwrap();
    assert_eq!(
        (&last["complete"], last["first_missing"].to_string()),
        (&false.into(), "[[2,0,3,1]]".into())
    );
    check(&run("find 33").out, "--complete").refuses("up to n = 32");
}

#[test]
fn with_unique_any_image_stands_for_its_class() {
    check("5 3 1 4 2\n4 1 3 5 2", "--complete --unique")
        .gives(0, "complete: 2 of 2 unique solutions for n = 5\n");
    assert!(
        check("2 4 1 3\n3 1 4 2", "--complete --unique")
            .out
            .contains("line 2 is in the class of line 1")
    );
    assert!(check(&run("find 9").out, "--complete --unique").out.contains("1 of 46"));
}

#[test]
fn both_diagonals_can_be_blocked_by_name() {
    run("show -n 3 --block diagonals").gives(0, "# . #\n. # .\n# . #\n");
    run("12 --block diagonals").gives(0, "760\n");
}

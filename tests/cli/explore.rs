use std::fs;

use crate::support::{Home, Ran, run};

#[test]
fn list_writes_every_format_and_the_total_apart() {
    assert_eq!(run("list 4").gives(0, "2 4 1 3\n3 1 4 2\n").err, "2 solutions\n");
    run("list 3").gives(0, "");
    run("list 8 --unique --limit 2").gives(0, "1 5 8 6 3 7 2 4\n1 6 8 3 7 4 2 5\n");
    let formats = [
        ("board", ". Q . .\n. . . Q\nQ . . .\n. . Q .\n"),
        ("matrix", "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n"),
        ("pairs", "(1,2) (2,4) (3,1) (4,3)\n"),
        ("chess", "b4 d3 a2 c1\n"),
        ("fen", "1Q2/3Q/Q3/2Q1 w - - 0 1\n"),
        ("json", "{\"n\":4,\"columns\":[2,4,1,3]}\n"),
    ];
    for (format, text) in formats {
        run(&format!("list 4 --limit 1 --format {format}")).gives(0, text);
        run(&format!("find 4 --format {format}")).gives(0, text);
    }
}

#[test]
fn a_listing_pipes_into_check() {
    let home = Home::new();
    let mut list = home.start("list 8 --format board");
    let check = home.command("check --file -").stdin(list.stdout()).spawn().unwrap();
    Ran::wait(check).gives(0, "92 valid placements\n");
    Ran::wait(list).gives(0, "");
}

#[test]
fn an_endless_listing_ends_quietly_with_its_pipe() {
    let mut list = Home::new().start("list 24");
    drop(list.stdout());
    assert_eq!(Ran::wait(list).gives(0, "").err, "");
}

#[test]
fn sizes_beyond_a_limit_are_refused_before_any_search() {
    run("list 33").refuses("0 to 32");
    run("list 27 --format chess").refuses("up to n = 26");
    run("list 30 --svg sheet.svg").refuses("--limit 1111");
    run("find 2001 --format board").refuses("up to n = 2000");
    run("find 10000001").refuses("0 to 10000000");
    run("find 40 --queen 1,1").refuses("0 to 32");
    run("estimate 1001").refuses("0 to 1000");
}

#[test]
fn find_says_no_when_there_is_none() {
    for arguments in ["2", "3", "4 --queen 1,1"] {
        run(&format!("find {arguments}")).gives(1, "").says("no solution");
    }
    run("find 4 --block 1,2").gives(0, "3 1 4 2\n");
}

#[test]
fn check_names_the_queens_as_the_input_does() {
    run("check 2 4 1 3").gives(0, "valid\n");
    let invalid = |queens| format!("invalid: the queens at {queens} (line 1)\n");
    run("check 2 4 3 1").gives(1, &invalid("2,4 and 3,3 attack each other along a diagonal"));
    run("check 0 2 0")
        .gives(1, &invalid("0,0 and 2,0 attack each other along a column"))
        .says("from 0");
    run("check a1 c1 b3").gives(1, &invalid("a1 and c1 attack each other along a row"));
    run("check Q.. ... ...").gives(1, "invalid: the 3 × 3 board has only 1 queen (line 1)\n");
    assert_eq!(run("check 1 2 3 --format json").json()["conflict"]["second"], "2,2");
    run("check 2 9 1 3").refuses("off the board");
}

#[test]
fn show_draws_plain_text_off_a_terminal() {
    run("show 2 4 1 3").gives(0, ". Q . .\n. . . Q\nQ . . .\n. . Q .\n");
    run("show -n 5 --queen 1,1 --attacks")
        .gives(0, "Q x x x x\nx x . . .\nx . x . .\nx . . x .\nx . . . x\n");
    run("show -n 2 --block a1").gives(0, ". .\n# .\n");
    run("show 1 2 3").says("1,1 and 2,2 attack");
    run("show -n 4 2 4 1 3").refuses("not both");
}

#[test]
fn svg_has_each_mark() {
    let home = Home::new();
    let marks = |file, shape: &str| {
        fs::read_to_string(home.path(file)).unwrap().matches(&format!("href=\"#{shape}\"")).count()
    };
    home.run("show -n 4 --queen 1,1 --queen 1,4 --block 3,2 --attacks --svg a").gives(0, "");
    assert_eq!(
        ["conflict", "queen", "blocked", "attacked"].map(|shape| marks("a", shape)),
        [2, 0, 1, 11]
    );
    home.run("list 8 --unique --svg b").says("12 unique solutions");
    assert_eq!(marks("b", "queen"), 96);

    home.run("show 2 4 1 3 --svg b").gives(0, "");
    fs::write(home.path("notes"), "precious").unwrap();
    for command in ["show 1 --svg", "list 4 --svg", "bench 4 --plot"] {
        home.run(&format!("{command} notes")).refuses("no SVG");
    }
}

#[test]
fn boards_come_from_options_and_files() {
    let home = Home::new();
    home.run("8 --queen b4 --queen d5").gives(0, "2\n").says("no published value");
    home.run("8 --queen 1,1 --queen 8,8").gives(0, "0\n").says("1,1 and 8,8 attack");
    fs::write(home.path("board"), "letting n = 6\nletting blocks = [[1, 2]]").unwrap();
    assert_eq!(home.run("--board board --format json").json()["published"], "none");
    home.run("count --board board --block 1,3").gives(0, "2\n");
    home.run("list --board board --limit 1").gives(0, "3 6 2 5 1 4\n");
    home.run("7 --board board").refuses("n = 6");
    home.run("--board board --unique").refuses("symmetry");
    home.run("list --board board --unique").refuses("symmetry");
    home.run("4..6 --board board").refuses("not a range");
    home.run("8 --queen 9,1").refuses("off the 8 × 8 board");
    home.run("8 --block here").refuses("no square");
    home.run("count").refuses("--board");
}

#[test]
fn a_constrained_count_is_sharded_and_audited_like_any_other() {
    let home = Home::new();
    let whole = home.run("13 --block 2,5 --queen 7,1 --method rows").out;
    for shard in [1, 2] {
        home.run(&format!("13 --block 2,5 --queen 7,1 --method checkerboard --shard {shard}/2 --checkpoint {shard}")).gives(0, "");
    }
    home.run("merge 1 2").gives(0, &whole);
    assert_eq!(home.run("audit 1 2").status, 0);
    home.run("merge 1 2 --unique").refuses("symmetry");
    home.run("13 --block 2,6 --method checkerboard --shard 1/2 --checkpoint 1")
        .refuses("other squares");
}

#[test]
fn estimate_gives_an_interval_or_says_why_not() {
    let object = run("estimate 27 --samples 20000 --seed 3 --format json").json();
    let [low, high] = ["log10_low", "log10_high"].map(|key| object[key].as_f64().unwrap());
    assert!(
        (low..high).contains(&2.349e17f64.log10())
            && object["seed"] == 3
            && object["samples"] == 20_000
    );
    run("estimate 1 --samples 100").gives(0, "1.000e0 (95% interval 1.000e0 to 1.000e0)\n");
    run("estimate 100 --samples 100 --seed 1 -q").says("cannot be trusted");
    assert!(
        run("estimate 30 --method uniform --samples 1000")
            .says("no sample was a solution")
            .out
            .starts_with("no hit")
    );
}

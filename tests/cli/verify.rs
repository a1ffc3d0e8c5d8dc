//! The standalone verifier, on real counts and on spoilt ones.

use std::fs;
use std::process::Stdio;

use serde_json::Value;

use crate::common::{forge, rewrite};
use crate::support::{Home, Ran};

#[path = "../common/verifier.rs"]
pub mod verifier;

fn counted(board: &str) -> (Home, Vec<Value>) {
    let home = Home::new();
    assert_eq!(home.run(&format!("{board} --checkpoint f")).status, 0);
    let units = home.run(&format!("unit {board}")).json_lines();
    (home, units)
}

fn verify(home: &Home, units: &[Value], options: &str) -> Ran {
    fs::write(home.path("units"), units.iter().map(|unit| format!("{unit}\n")).collect::<String>())
        .unwrap();
    run_verifier(home, &format!("f units {options}"))
}

fn run_verifier(home: &Home, arguments: &str) -> Ran {
    let mut command = verifier::command();
    command.current_dir(home.path("")).args(arguments.split_whitespace());
    Ran::wait(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
}

#[test]
fn real_counts_of_every_plan_pass() {
    let corners = "9 --block 1,1 --block 1,9 --block 9,1 --block 9,9";
    for plan in ["checkerboard-1", "checkerboard-2", "checkerboard-3"] {
        for board in ["0", "1", "4", "8", "11", "12", "10 --queen 2,3", corners] {
            let (home, units) = counted(&format!("{board} --plan {plan}"));
            let (ran, count) = (verify(&home, &units, "--recount all"), home.run("merge f").out);
            assert!(
                ran.status == 0 && ran.out.contains(&format!("add up to {count}")),
                "{board}: {ran:?}"
            );
            assert!(
                ran.out.contains("right for all")
                    && ran.out.contains(&format!("{} units were", units.len()))
            );
        }
        for size in [16, 17] {
            let (home, units) = counted(&format!("{size} --plan {plan}"));
            let ran = verify(&home, &units, "--recount 3 --seed 1");
            assert!(ran.status == 0 && ran.out.contains("right for all orbits"), "{ran:?}");
        }
    }
}

#[test]
fn a_wrong_subtotal_is_caught() {
    let (home, units) = counted("12 --plan checkerboard-2");
    forge(&home.path("f"), |unit, subtotal| subtotal + 8 * u128::from(unit == 5));
    verify(&home, &units, "--unit 5").gives(1, "").says("unit 5 has the subtotal");
    assert!(verify(&home, &units, "--unit 4").out.contains("taken on trust"));
}

#[test]
fn a_wrong_weight_and_a_tile_left_out_or_given_twice_are_caught() {
    for board in
        ["11 --plan checkerboard-1", "12 --plan checkerboard-2", "16 --plan checkerboard-2"]
    {
        let (home, units) = counted(board);
        let spoilt = |spoil: &dyn Fn(&mut Vec<Value>)| {
            let mut units = units.clone();
            spoil(&mut units);
            verify(&home, &units, "--seed 1").gives(1, "")
        };
        spoilt(&|units| {
            let weights = &mut units[3]["even_columns"][0]["weights"];
            *weights = "9".repeat(weights.as_str().unwrap().len()).into();
        })
        .says("weight");
        spoilt(&|units| drop(units.remove(3))).says("unit 3 is given 0 times");
        spoilt(&|units| units.push(units[3].clone())).says("unit 3 is given 2 times");
        spoilt(&|units| {
            units[3] = units[4].clone();
            units[3]["unit"] = 3.into();
        })
        .says("weight");
    }
}

#[test]
fn weight_moved_between_two_terms_is_caught() {
    for (board, key) in [
        ("18 --plan checkerboard-2", "/even_columns/0/weights"),
        ("16 --plan checkerboard-3", "/weights"),
    ] {
        let (home, units) = counted(board);
        let weights = |unit: &Value| unit.pointer(key).unwrap().as_str().unwrap().to_owned();
        // In a tile of this class, these two subsets of the window have equally many terms.
        let is_central = |unit: &Value| unit["odd_rows"][0].as_u64().unwrap().count_ones() == 5;
        let movable = (0..units.len()).filter(|&unit| {
            is_central(&units[unit]) && weights(&units[unit]).as_bytes().get(5) > Some(&b'0')
        });
        assert!(movable.clone().count() > 20);
        for unit in movable.step_by(11).take(6) {
            let (mut forged, mut digits) = (units.clone(), weights(&units[unit]).into_bytes());
            (digits[3], digits[5]) = (digits[3] + 1, digits[5] - 1);
            *forged[unit].pointer_mut(key).unwrap() = String::from_utf8(digits).unwrap().into();
            verify(&home, &forged, "").gives(1, "").says("wrong weight");
        }
    }
}

#[test]
fn an_unfinished_count_is_checked_with_partial() {
    let home = Home::new();
    home.run("14 --plan checkerboard-3 --shard 2/3 --checkpoint f").gives(0, "");
    let mut units = home.run("unit 14 --plan checkerboard-3").json_lines();
    verify(&home, &units, "").gives(1, "").says("--partial");
    let ran = verify(&home, &units, "--partial --recount all");
    assert!(
        ran.status == 0
            && ran.out.contains("59 units were recounted")
            && !ran.out.contains("subtotals add"),
        "{ran:?}"
    );
    verify(&home, &units, "--partial --unit 0").gives(2, "");
    forge(&home.path("f"), |_, subtotal| subtotal + 8);
    verify(&home, &units, "--partial --recount 1").gives(1, "").says("differs");
    let unit = units.iter_mut().find(|unit| unit["rank"] == 2).unwrap();
    unit["rank"] = 1.into();
    verify(&home, &units, "--partial").gives(1, "").says("wrong weight");
}

#[test]
fn it_trusts_whom_a_merge_trusts() {
    let (home, units) = counted("12 --plan checkerboard-3");
    forge(&home.path("f"), |unit, subtotal| subtotal + 8 * u128::from(unit == 5 || unit == 6));
    assert_eq!(home.run("audit f --unit 5 -o f").status, 1);
    verify(&home, &units, "").gives(1, "");
    home.run("12 --checkpoint f").gives(0, "14200\n");
    assert!(verify(&home, &units, "").out.contains("add up to 14200"));
}

#[test]
fn units_of_another_plan_are_refused() {
    let (home, _) = counted("8 --plan checkerboard-1");
    verify(&home, &home.run("unit 8 --plan checkerboard-2").json_lines(), "")
        .gives(2, "")
        .says("plan=checkerboard-1");
    assert_eq!(home.run("unit 8 2 --plan rows-1-split1").json()["weight"], 2);
    home.run("unit 8 0 4 --plan rows-1-split1").refuses("no unit 4");
}

#[test]
fn a_set_that_is_listed_twice_is_refused() {
    let (tiles, cuts) = ("8 --plan checkerboard-2", "8 --plan checkerboard-3");
    for (board, unit, from, to, key) in [
        (cuts, 0, "/sets_by_rank/0/0", "/sets_by_rank/0", "sets_by_rank"),
        (cuts, 0, "/sets_by_rank/1/0", "/sets_by_rank/0", "sets_by_rank"),
        (cuts, 0, "/sets_by_rank/0/0", "/sets_by_rank/1", "sets_by_rank"),
        (cuts, 0, "/odd_rows/0", "/odd_rows", "odd_rows"),
        (tiles, 2, "/even_rows/0", "/even_rows", "even_rows"),
        (tiles, 2, "/odd_rows/0", "/odd_rows", "odd_rows"),
        (tiles, 2, "/even_columns/0/sets/0", "/even_columns/0/sets", "even_columns"),
        (tiles, 2, "/even_columns/0/sets/0", "/even_columns/1/sets", "even_columns"),
    ] {
        let (home, mut units) = counted(board);
        let set = units[unit].pointer(from).unwrap().clone();
        units[unit].pointer_mut(to).unwrap().as_array_mut().unwrap().push(set.clone());
        let complaint = format!("unit {unit} lists the set {set} twice in {key}");
        verify(&home, &units, "").gives(1, "").says(&complaint);
    }
}

#[test]
fn a_key_that_is_given_twice_is_refused() {
    let home = Home::new();
    home.run("8 --plan checkerboard-3 --checkpoint f").gives(0, "92\n");
    let units = home.run("unit 8 --plan checkerboard-3").out;
    for (key, value) in [("sets_by_rank", "[[5]]"), ("rank", "0"), ("plan", "\"rows\"")] {
        let doubled = units.replacen('}', &format!(",\"{key}\":{value}}}"), 1);
        fs::write(home.path("units"), doubled).unwrap();
        run_verifier(&home, "f units").refuses(&format!("the key {key} twice"));
    }
}

/// The files `f` and `units` are a whole count of n = 8 that passes.
fn verified() -> Home {
    let (home, units) = counted("8 --plan checkerboard-2");
    assert_eq!(verify(&home, &units, "").status, 0);
    home
}

fn text_of(home: &Home, file: &str) -> String {
    fs::read_to_string(home.path(file)).unwrap()
}

#[test]
fn a_checkpoint_of_another_count_is_refused_wherever_it_stands() {
    for other in [
        "8 --plan checkerboard-1",
        "8 --plan rows-1-split1",
        "9 --plan checkerboard-2",
        "8 --plan checkerboard-2 --block 1,1",
    ] {
        let home = verified();
        assert_eq!(home.run(&format!("{other} --checkpoint g")).status, 0);
        let (ours, theirs) = (text_of(&home, "f"), text_of(&home, "g"));
        fs::write(home.path("joined"), format!("{ours}{theirs}")).unwrap();
        fs::write(home.path("torn"), format!("{ours}unit 3{theirs}")).unwrap();
        for (files, blamed) in [("f g", "g"), ("g f", "f"), ("joined", "joined"), ("torn", "torn")]
        {
            run_verifier(&home, &format!("{files} units"))
                .refuses(&format!("{blamed} is of another count"));
        }
    }
}

#[test]
fn a_file_that_is_no_checkpoint_is_refused_beside_a_sound_one() {
    let home = verified();
    let sound = text_of(&home, "f");
    let newer = "nqueens-checkpoint 2 n=8 shard=1/1";
    for content in [
        b"some notes".to_vec(),
        b"\n\n".to_vec(),
        b"\xfd7zXZ\0\0".to_vec(),
        text_of(&home, "units").into(),
        format!("some notes\n{sound}").into(),
        sound.split_once('\n').unwrap().1.into(),
        sound.replacen("shard=1/1", "shard=1/2", 1).into(),
        format!("{newer} {:08x}\n", crc32fast::hash(newer.as_bytes())).into(),
    ] {
        fs::write(home.path("g"), content).unwrap();
        assert_eq!(home.run("merge f g").status, 2);
        for arguments in ["f g units", "g f units", "g units --partial"] {
            run_verifier(&home, arguments).refuses("g is no checkpoint");
        }
    }
}

#[test]
fn it_reads_what_crashes_and_copies_leave_as_a_merge_does() {
    let home = verified();
    for shard in 1..=2 {
        home.run(&format!("8 --plan checkerboard-2 --shard {shard}/2 --checkpoint {shard}"))
            .gives(0, "");
    }
    let (first, second) = (text_of(&home, "1"), text_of(&home, "2"));
    let up_to_last_unit = &first[..first.find("\nstop ").unwrap()];
    fs::write(home.path("empty"), "").unwrap();
    fs::write(home.path("begun"), &first[..30]).unwrap();
    for (content, is_damaged) in [
        (format!("\u{feff}{first}\n\u{feff}{second}").replace('\n', "\r\n"), false),
        (format!("\n{up_to_last_unit}{second}"), false),
        (format!("{}{first}{second}", &first[..30]), false),
        (format!("{first}unit 3{second}"), true),
    ] {
        fs::write(home.path("g"), content).unwrap();
        home.run("merge empty g begun").gives(0, "92\n");
        let ran = run_verifier(&home, "empty g begun units");
        assert!(ran.status == 0 && ran.out.contains("add up to 92\n"), "{ran:?}");
        assert_eq!(ran.err.contains("g: damaged lines"), is_damaged, "{ran:?}");
    }
    run_verifier(&home, "empty begun units --partial").refuses("no checkpoint has a header");
}

#[test]
fn a_device_and_its_check_are_two_fast_counts_whatever_they_are_called() {
    let home = verified();
    home.run("8 --plan checkerboard-2 --checkpoint check").gives(0, "92\n");
    home.run("8 --plan checkerboard-2 --checkpoint other").gives(0, "92\n");
    for (file, keys) in [
        ("f", "simd=opencl threads=0 rule=2 device=A%20card label=simd%3Dplain cpu=x"),
        ("check", "rule=2 beside=0123456789ab role=check cpu=x simd=plain"),
    ] {
        rewrite(&home.path(file), |record| match record.strip_prefix("run ") {
            Some(rest) => format!("run {} {keys}", &rest[..12]),
            None => record.to_owned(),
        });
    }
    assert!(run_verifier(&home, "f check units").out.contains("add up to 92\n"));
    forge(&home.path("other"), |unit, subtotal| subtotal + 8 * u128::from(unit == 2));
    run_verifier(&home, "f check other units").gives(1, "").says("disagree on unit 2");
}

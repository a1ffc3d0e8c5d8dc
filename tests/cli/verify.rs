//! The standalone verifier, on real counts and on spoilt ones.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;

use crate::common::forge;
use crate::support::{Home, Ran};

static VERIFIER: LazyLock<std::path::PathBuf> = LazyLock::new(|| {
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("verify.exe");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/verify.rs");
    let mut rustc = Command::new("rustc");
    rustc.args(["-Copt-level=1", "-Coverflow-checks", "--edition", "2024", source, "-o"]);
    assert!(rustc.arg(&program).status().unwrap().success());
    program
});

fn counted(board: &str) -> (Home, Vec<Value>) {
    let home = Home::new();
    assert_eq!(home.run(&format!("{board} --checkpoint f")).status, 0);
    let units = home.run(&format!("unit {board}")).json_lines();
    (home, units)
}

fn verify(home: &Home, units: &[Value], options: &str) -> Ran {
    fs::write(home.path("units"), units.iter().map(|unit| format!("{unit}\n")).collect::<String>())
        .unwrap();
    let mut command = Command::new(&*VERIFIER);
    command.current_dir(home.path("")).args(["f", "units"]).args(options.split_whitespace());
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
            let ran = verify(&home, &units, "--recount 3 --orbits 3000 --seed 1");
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
            verify(&home, &units, "--orbits 100 --seed 1").gives(1, "")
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

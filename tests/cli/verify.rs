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
    for plan in ["checkerboard-1", "checkerboard-2"] {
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
            assert!(ran.status == 0 && ran.out.contains("a sample of"), "{ran:?}");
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
fn units_of_another_plan_are_refused() {
    let (home, _) = counted("8 --plan checkerboard-1");
    verify(&home, &home.run("unit 8 --plan checkerboard-2").json_lines(), "")
        .gives(2, "")
        .says("plan=checkerboard-1");
    assert_eq!(home.run("unit 8 2 --plan rows-1-split1").json()["weight"], 2);
    home.run("unit 8 0 4 --plan rows-1-split1").refuses("no unit 4");
}

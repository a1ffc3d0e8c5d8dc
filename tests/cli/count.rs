use nqueens::SimdLevel;
use serde_json::json;

use crate::support::{Home, Ran, run};

#[test]
fn the_count_is_alone_on_standard_output() {
    run("8").gives(0, "92\n").says("matches the published value");
    run("count 0").gives(0, "1\n");
    run("-j 3 --method checkerboard --simd scalar 10")
        .gives(0, "724\n")
        .says("checkerboard, scalar, 3 threads");
}

#[test]
fn a_range_gives_a_b_file() {
    for range in ["4..6", "count 4..=6", "4-6"] {
        run(range).gives(0, "4 2\n5 10\n6 4\n");
    }
    run("5..5").gives(0, "5 10\n");
}

#[test]
fn quiet_silences_the_notes_wherever_it_stands() {
    for arguments in ["-q 8", "8 --quiet", "-q count 8"] {
        assert_eq!(run(arguments).gives(0, "92\n").err, "");
    }
}

#[test]
fn json_has_counts_as_strings() {
    let mut object = run("9 --split-rows 1 -j 2 --format json").json();
    for key in ["seconds", "total_seconds"] {
        assert!(object.as_object_mut().unwrap().remove(key).unwrap().is_f64());
    }
    let expected = json!({
        "n": 9, "solutions": "352", "method": "rows", "simd": SimdLevel::best().to_string(), "threads": 2,
        "resumed": false, "units": 5, "plan": "rows-1-split1", "published": "match", "devices": [],
    });
    assert_eq!(object, expected);
}

#[test]
fn csv_has_one_header() {
    let out = run("4..5 --format csv").out;
    let starts: Vec<_> =
        out.lines().map(|line| line.split(',').take(2).collect::<Vec<_>>()).collect();
    assert_eq!(starts, [["n", "solutions"], ["4", "2"], ["5", "10"]]);
}

#[test]
fn threads_come_from_the_option_then_rayon_then_slurm() {
    let threads = |arguments, variables: &[(&str, &str)]| {
        Ran::wait(Home::new().command(arguments).envs(variables.iter().copied()).spawn().unwrap())
    };
    let both = [("RAYON_NUM_THREADS", "5"), ("SLURM_CPUS_PER_TASK", "6")];
    threads("8 -j 4", &both).says("4 threads");
    threads("8", &both).says("5 threads");
    threads("8", &both[1..]).says("6 threads");
    threads("8", &[("RAYON_NUM_THREADS", "many")]).refuses("RAYON_NUM_THREADS is 'many'");
}

#[test]
fn bad_arguments_are_refused_with_their_cause() {
    for size in
        ["-1", "33", "99999999999999999999999", "eight", "count eight", "8.5", "4..", "1..40"]
    {
        run(size).refuses("0 to 32");
    }
    run("8..4").refuses("write 4..8");
    for threads in ["0", "-2", "1000000"] {
        run(&format!("8 -j {threads}")).refuses("1 to 4096");
    }
    run("8 --split-rows 9").refuses("use 0 to 8");
    run("32 --split-rows 12").refuses("split on fewer");
    run("8 --split-rows 2 --method checkerboard").refuses("only the method rows");
    run("8 --method fast").refuses("checkerboard");
    run("8 --thread 2").refuses("--threads");
    run("cuont 8").refuses("'count'");
    run(if cfg!(target_arch = "aarch64") { "8 --simd avx2" } else { "8 --simd neon" })
        .refuses("this CPU lacks");
    if let Some(feature) = SimdLevel::Avx512.missing_features().first() {
        run("8 --simd avx512").refuses(&format!("this CPU lacks {feature}"));
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = Ran::wait(Home::new().command("1..32").stdout(writer).spawn().unwrap());
    assert_eq!(ran.gives(0, "").err, "");
}

#[test]
fn there_are_no_escape_codes_off_a_terminal() {
    let ran = run("18 -j 1").gives(0, "666090624\n");
    assert!(!ran.err.contains(['\x1b', '\r']), "{ran:?}");
}

#[test]
fn a_dry_run_projects_and_gives_no_count() {
    let object = run("15 --dry-run --format json").json();
    assert!(object["projected_seconds"].as_f64().unwrap() > 0.0);
    assert!(object["projected_memory_bytes"].as_u64().unwrap() > 0);
    assert_eq!(
        (&object["units"], &object["thin"], object.get("solutions")),
        (&object["samples"], &json!(false), None)
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_stops_the_largest_count() {
    for (name, status) in [("INT", 130), ("TERM", 143)] {
        let home = Home::new();
        let child = home.start("32 -j 1");
        crate::support::signal(&child, name);
        Ran::wait(child).gives(status, "").says("stopped");
    }
}

#[test]
fn unique_counts_up_to_symmetry() {
    run("0..8 --unique").gives(0, "0 1\n1 1\n2 0\n3 0\n4 1\n5 2\n6 1\n7 6\n8 12\n");
    let object = run("12 --unique --format json").json();
    let found = ["solutions", "unique", "half_turn", "quarter_turn"]
        .map(|key| object[key].as_str().unwrap());
    assert_eq!(found, ["14200", "1787", "80", "8"]);
}

#[test]
fn a_range_takes_blocked_diagonals_and_those_have_classes() {
    /// The ways to add a queen on each further row, off both main diagonals.
    fn ways(size: usize, queens: &mut Vec<usize>) -> u64 {
        let (row, mut found) = (queens.len(), u64::from(queens.len() == size));
        for column in
            (0..size).filter(|&column| row < size && column != row && column + row + 1 != size)
        {
            if queens
                .iter()
                .enumerate()
                .all(|(above, &it)| it != column && it.abs_diff(column) != row - above)
            {
                queens.push(column);
                found += ways(size, queens);
                queens.pop();
            }
        }
        found
    }
    let expected: String =
        (1..=12).map(|size| format!("{size} {}\n", ways(size, &mut Vec::new()))).collect();
    run("1..12 --block diagonals").gives(0, &expected);
    assert!(include_str!("../../results/a225740.txt").contains(&expected));
    let classes = run("list 12 --block diagonals --unique").out.lines().count();
    run("12 --block diagonals --unique").gives(0, &format!("{classes}\n"));
    let estimate =
        run("estimate 12 --block diagonals --samples 100000 --seed 1 --format json").json();
    let truth = f64::from(ways(12, &mut Vec::new()) as u32).log10();
    assert!((estimate["log10"].as_f64().unwrap() - truth).abs() < 0.02, "{estimate}");
}

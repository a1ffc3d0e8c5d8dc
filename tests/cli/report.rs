//! The page to publish says what the files prove, and no more.

use std::fs;

use serde_json::json;

use crate::common::{forge, rewrite};
use crate::support::{Home, Ran};

#[test]
fn a_report_gives_the_count_and_its_evidence() {
    let home = Home::new();
    fs::write(home.path("old"), include_bytes!("../fixtures/version-1.ckpt")).unwrap();
    home.run("8 --plan checkerboard-1 --checkpoint f").gives(0, "92\n");
    let report = home.run("report old f --format json").json();
    assert_eq!(
        (&report["solutions"], &report["published"], &report["mod_8"]),
        (&json!("92"), &json!("match"), &json!(true))
    );
    assert_eq!(
        (&report["units_confirmed"], &report["units_confirmed_across_hosts"]),
        (&json!(12), &json!(0))
    );
    assert_eq!(
        report["files"][0]["sha256"],
        "80bd882dcd373987b9b72d5bfd447628c75f4daeb4a39610e2cfa18662823ab9"
    );
    assert!(report["estimate"]["distance"].as_f64().unwrap().abs() < 0.01);

    forge(&home.path("f"), |_, subtotal| subtotal + 1);
    let ran = home.run("report f");
    assert!(
        ran.status == 1
            && ["fails a check", "MISMATCH", "DO NOT fit", "too far"]
                .iter()
                .all(|it| ran.out.contains(it))
    );
    for (files, status) in [("old", 3), ("old f", 1)] {
        let ran = home.run(&format!("report {files}"));
        assert!(ran.status == status && ran.out.starts_with("# Q(8): no count"), "{ran:?}");
    }
}

#[test]
fn text_from_a_checkpoint_stays_text_and_hosts_can_be_left_out() {
    let home = Home::new();
    for (file, host) in [("a", "secret"), ("b`$x", "<b>|[x](y)")] {
        home.run(&format!("8 --checkpoint {file}")).gives(0, "92\n");
        rewrite(&home.path(file), |record| {
            record.replacen(" version=", &format!(" host={host} version="), 1)
        });
    }
    let page = home.run("report a b`$x --hosts").out;
    assert!(
        page.contains(r"| &lt;b\>\|\[x\](y) |") && page.contains("````sh\nsha256sum a 'b`$x'\n"),
        "{page}"
    );
    let report = home.run("report a b`$x --format json");
    assert!(
        !report.out.contains("secret")
            && report.json()["units_confirmed_across_hosts"] == report.json()["units"]
    );
}

#[test]
fn a_report_names_the_diagonals_only_if_both_are_blocked() {
    for (size, blocks) in
        [(8, "diagonals"), (9, "diagonals --block 1,2"), (8, "1,1 --block 1,8 --block 2,2")]
    {
        let home = Home::new();
        home.run(&format!("{size} --block {blocks} --method checkerboard --checkpoint f"));
        let page = home.run("report f").out;
        assert!(page.contains(&format!("checkerboard-2 --block {blocks} | ./verify f")), "{page}");
    }
}

#[test]
fn a_total_that_the_estimate_refutes_fails() {
    let home = Home::new();
    home.run("12 --block 1,2 --checkpoint f").gives(0, "13394\n");
    assert_eq!(home.run("report f").status, 0);
    let changes: [fn(u64, u128) -> u128; 3] =
        [|_, _| 0, |unit, _| u128::from(unit == 0), |_, subtotal| subtotal * 11 / 10];
    for change in changes {
        fs::copy(home.path("f"), home.path("g")).unwrap();
        forge(&home.path("g"), change);
        let ran = home.run("report g");
        assert!(ran.status == 1 && ran.out.contains("which fails a check"), "{ran:?}");
    }
}

#[test]
fn a_report_says_what_was_blocked_drawn_and_counted_twice() {
    let home = Home::new();
    home.run("9 --block diagonals --block 1,2 --checkpoint f");
    home.run("audit f --sample 2 --seed 5 --checkpoint a");
    home.run("audit f --sample 2 --checkpoint b");
    fs::write(home.path("f.xz"), "").unwrap();
    let page = home.run("report f a b").out;
    let phrases = [
        "both main diagonals, and on (1, 2)",
        "seed 5, which was chosen",
        "which was drawn",
        "**Second count.** There is none",
        "xz -dkf f.xz\n",
    ];
    assert!(phrases.iter().all(|phrase| page.contains(phrase)), "{page}");
}

#[test]
#[cfg(unix)]
fn no_folder_and_no_control_character_reaches_the_page() {
    let (home, file) = (Home::new(), "q8-secret/a\u{1b}[2J\u{9b}");
    fs::create_dir(home.path("q8-secret")).unwrap();
    home.run(&format!("8 --checkpoint {file}")).gives(0, "92\n");
    for options in ["", "--no-hosts", "--hosts --no-hosts"] {
        assert!(!home.run(&format!("report {file} {options}")).out.contains("secret"));
    }
    for command in ["report --hosts", "status", "merge absent", "8 --shard 1/1 --checkpoint"] {
        let ran = home
            .run(&format!("{command} {file} {}", if command == "status" { "x\u{7}" } else { "" }));
        assert!((ran.out + &ran.err).chars().all(|it| it == '\n' || !it.is_control()), "{command}");
    }
}

#[test]
fn what_is_published_names_no_host_job_or_path_and_claims_no_more_for_that() {
    let home = Home::new();
    let on = |node: &str, arguments: &str| {
        let variables = [("SLURMD_NODENAME", node), ("SLURM_JOB_ID", "secret-job")];
        Ran::wait(home.command(arguments).envs(variables).spawn().unwrap())
    };
    on("secret-1", "8 --checkpoint secret-folder/").gives(0, "92\n");
    on("secret-2", "8 --checkpoint secret-2.ckpt").gives(0, "92\n");
    let files = format!("{} secret-2.ckpt", home.path("secret-folder").display());
    assert!(!home.run(&format!("report {files}")).out.contains("secret"));

    let ran = home.run(&format!("report {files} -o out"));
    let [page, checkpoint] =
        ["out/report.md", "out/q8.ckpt"].map(|name| fs::read_to_string(home.path(name)).unwrap());
    assert!(
        ran.status == 0 && ran.out == page && fs::read_dir(home.path("out")).unwrap().count() == 2
    );
    assert!(
        !page.contains("secret")
            && !checkpoint.contains("secret")
            && page.contains("sha256sum q8.ckpt\n")
    );
    let again = home.run("report out --format json").json();
    assert!(page.contains(again["files"][0]["sha256"].as_str().unwrap()));
    assert_eq!(
        (&again["solutions"], &again["units_confirmed_across_hosts"]),
        (&json!("92"), &again["units"])
    );
    home.run(&format!("report {files} -o out")).refuses("this file exists");

    // The count's own host must not pass for another, now that it has a number.
    home.run("report secret-folder -o one");
    assert_eq!(
        on("secret-1", "audit one --checkpoint a.ckpt --format json").json()["other_hardware"],
        0
    );
    home.run("report one a.ckpt -o two");
    assert_eq!(home.run("report two --format json").json()["audits"][0]["other_hardware"], 0);
    home.run(&format!("report {files} -o named --hosts"));
    assert!(fs::read_to_string(home.path("named/q8.ckpt")).unwrap().contains("host=secret-1"));
}

//! Counts that several people share: folders, labels, and audits that can be afforded.

use std::fs;

use serde_json::{Value, json};

use crate::common::{forge, rewrite};
use crate::support::Home;

fn two_folders() -> Home {
    let home = Home::new();
    ["ann", "bob/old"].iter().for_each(|folder| fs::create_dir_all(home.path(folder)).unwrap());
    home.run("16 --shard 1/2 --checkpoint ann/1.ckpt --label Ann").gives(0, "");
    home.run("16 --shard 2/2 --checkpoint bob/old/2.ckpt").gives(0, "");
    home
}

#[test]
fn a_folder_stands_for_the_checkpoints_below_it() {
    let home = two_folders();
    ["bob/notes.txt", "bob/._2.ckpt"]
        .iter()
        .for_each(|name| fs::write(home.path(name), "no\n").unwrap());
    home.run("merge ann bob").gives(0, "14772512\n").says("2 files");
    assert_eq!(home.run("status . --format json").json_lines().len(), 3);
    assert_eq!(
        home.run("report ann bob --hosts --format json").json()["files"][1]["file"],
        json!(std::path::Path::new("bob").join("old").join("2.ckpt"))
    );
    assert!(home.run("audit ann bob --sample 1").out.contains("all agree"));
    let rest = home.run("16 --shard 1/1 --checkpoint c --skip-done ann bob --format json").json();
    assert_eq!(rest["units_skipped"], rest["units"]);
    fs::create_dir(home.path("eve")).unwrap();
    home.run("merge eve").gives(3, "").says("has no *.ckpt");
}

#[test]
fn a_file_resumes_the_shard_that_it_names_unless_it_was_joined() {
    let home = two_folders();
    let [ann, bob] =
        ["ann/1.ckpt", "bob/old/2.ckpt"].map(|name| fs::read_to_string(home.path(name)).unwrap());
    fs::write(home.path("cut"), bob.split_inclusive('\n').take(5).collect::<String>()).unwrap();
    home.run("16 --checkpoint cut").gives(0, "").says("shard 2/2 is done");
    home.run("merge ann cut").gives(0, "14772512\n");
    home.run("16 --checkpoint cut --shard 1/2").refuses("is of shard 2/2");
    fs::write(home.path("joined"), ann + &bob).unwrap();
    home.run("16 --checkpoint joined").gives(0, "14772512\n");
}

#[test]
fn a_label_stays_text_everywhere() {
    let (home, label) = (Home::new(), "=Zoë | <b>cpu=x</b> 100%25 [a](b)");
    let labelled = |arguments: &str| {
        let child = home.command(arguments).args(["--label", label]).spawn().unwrap();
        crate::support::Ran::wait(child)
    };
    labelled("8 --checkpoint f").gives(0, "92\n");
    assert_eq!(labelled("audit f --checkpoint a").status, 0);
    assert!(fs::read(home.path("f")).unwrap().is_ascii());
    let runs = home.run("status --runs f a --format json").json_lines();
    assert!(
        runs.len() == 2 && runs.iter().all(|run| run["label"] == label && run["cpu"] != "x"),
        "{runs:?}"
    );
    assert!(home.run("status --runs f").out.contains(label));
    assert!(home.run("status --runs f --format csv").out.contains(",'=Zoë"));
    assert!(
        home.run("report f a")
            .out
            .contains(r"| \=Zoë \| &lt;b\>cpu\=x&lt;\/b\> 100\%25 \[a\](b) |")
    );

    fs::write(home.path("b"), labelled("bench 6 -j 1 --runs 1 --format json").out).unwrap();
    assert!(home.run("compare b").out.contains(label));
    assert_eq!(home.run("compare b --format json").json()["label"], label);
    assert!(home.run("compare b --plot -").out.contains("=Zoë | &lt;b&gt;cpu=x"));
    home.run(&format!("8 --label {}", "x".repeat(81))).refuses("1 to 80 characters");
}

#[test]
fn a_fast_audit_claims_only_other_hardware_and_the_plain_search_has_the_last_word() {
    let home = two_folders();
    rewrite(&home.path("ann/1.ckpt"), |record| record.replace(" host=", " host=elsewhere was="));
    let saved = home.run("status ann bob --format json").json_lines()[2]["units"].as_u64().unwrap();
    let audit = home
        .run("audit ann bob --fast --sample 50% --seed 1 --checkpoint fast --format json")
        .json();
    let number = |record: &Value, key: &str| record[key].as_u64().unwrap();
    assert_eq!(
        [number(&audit, "sampled"), number(&audit, "other_kernels")],
        [saved.div_ceil(2), 0]
    );
    let [hardware, neither] = ["other_hardware", "neither"].map(|key| number(&audit, key));
    assert!(hardware > 0 && neither > 0 && hardware + neither == saved.div_ceil(2), "{audit}");
    assert!(home.run("report ann bob fast").out.contains("Fast kernels recounted"));
    // The plain search can see more, so the same units are fresh to it.
    let plain = home.run("audit ann bob fast --sample 3 --seed 1 --format json").json();
    assert_eq!(
        [number(&plain, "fresh"), number(&plain, "other_kernels")],
        [3, number(&plain, "recounted")]
    );

    forge(&home.path("ann/1.ckpt"), |unit, subtotal| subtotal + u128::from(unit == 2));
    let ran = home.run("audit ann bob --fast --unit 2 --checkpoint second");
    assert!(ran.status == 1 && ran.out.contains("unit 2 differs"), "{ran:?}");
    assert!(fs::read_to_string(home.path("second")).unwrap().contains("simd=plain"));
    assert_eq!(
        home.run("report ann bob second --format json").json()["audits"][0]["corrections"],
        1
    );
    home.run("audit ann --sample 101%").refuses("0% to 100%");
}

#[test]
fn an_audit_from_before_the_end_says_why_its_bound_is_gone() {
    let home = two_folders();
    let early = home.run("audit ann --sample 3 --checkpoint a --format json").json();
    assert!(home.run("report ann a").out.contains("With 95% confidence"));
    let why = format!("It drew from the {} units that were saved then", early["units_done"]);
    assert!(home.run("report ann bob a").out.contains(&why));
}

#[test]
fn a_dry_run_prices_an_audit() {
    let ran = Home::new()
        .run("22 --dry-run --sample-time 2s --format json")
        .says("an audit of up to 1,000 units");
    let [count, fast] =
        ["projected_seconds", "fast_audit_seconds"].map(|key| ran.json()[key].as_f64().unwrap());
    let share = 2000.0 / ran.json()["units"].as_f64().unwrap();
    assert!(
        (0.7..1.4).contains(&(fast / count / share))
            && ran.json()["audit_seconds"].as_f64() > Some(0.0),
        "{ran:?}"
    );
}

use crate::scratch::{Scratch, assert_has};

#[test]
fn training_leaves_a_self_contained_report_and_tensorboard_events() {
    let scratch = Scratch::new();
    scratch.train("run", 4, "");
    let page = scratch.read("run/report.html");
    assert!(page.matches("<svg").count() >= 15);
    assert_eq!(page.matches("Expect:").count(), page.matches("<figure").count());
    assert!(!page.contains("src=") && !page.contains("href=") && !page.contains("NaN"));
    let events = std::fs::read(scratch.path("run/tensorboard/events.out.tfevents.lasca")).unwrap();
    assert_eq!(String::from_utf8_lossy(&events).matches("value_loss/training").count(), 4);

    // An open TensorBoard has read that file, and looks for news in one whose name sorts later.
    scratch.train("run", 5, "");
    let [first, second] = &scratch.list("run/tensorboard")[..] else { panic!("not two files") };
    let read = |name: &str| std::fs::read(scratch.path("run/tensorboard").join(name)).unwrap();
    assert_eq!(read(first), events);
    assert_eq!(String::from_utf8_lossy(&read(second)).matches("value_loss/training").count(), 1);
}

#[test]
fn charts_are_drawn_against_any_axis_and_given_as_svg_and_csv() {
    let scratch = Scratch::new();
    scratch.train("run", 3, "");
    for (axis, label) in [
        ("cpu", "core-minutes"),
        ("games", "thousands of games"),
        ("generations", "\ngenerations\n"),
    ] {
        scratch.output(&format!("report run --axis {axis} --charts charts"));
        assert_has(&scratch.read("charts/value-loss.svg"), label);
    }
    let table = scratch.read("charts/value-loss.csv");
    let last: Vec<&str> = table.lines().last().unwrap().split(',').collect();
    assert!(table.starts_with("run,generation,seconds,cpu_seconds,games,training,held_out\n"));
    assert_eq!((last[0], last[1], last[4], last.len()), ("run", "3", "80", 7));
    scratch.write("charts/rating.csv", "mine");
    scratch.refuses("report run --charts charts", "is not a chart's");
}

#[test]
fn a_run_with_no_generations_has_a_report() {
    let scratch = Scratch::new();
    scratch.train("run", 0, "");
    assert_has(&scratch.read(scratch.output("report run").trim()), "Nothing to show yet");
}

#[test]
fn runs_overlay_with_their_differences_and_seeds_are_grouped() {
    let scratch = Scratch::new();
    for (run, flags) in
        [("a", "--seed 1"), ("b", "--seed 1 --set learner.reuse=7"), ("c", "--seed 2")]
    {
        scratch.train(run, 2, flags);
    }
    scratch.refuses("report a --output a/config.toml", "is not a report");
    scratch.output("report a --output all.html");
    scratch.output("report a b c --output all.html");
    let page = scratch.read("all.html");
    assert_has(&page, "a, c differ only by seed");
    assert_has(&page, "<code>learner.reuse</code>");
    assert!(!page.contains("learner.batch"));
}

#[cfg(unix)]
#[test]
fn a_runs_name_stays_text_in_the_report_and_in_printed_commands() {
    let (scratch, name) = (Scratch::new(), "<script>\"it's $(me)");
    let quoted = shlex::try_quote(name).unwrap();
    let said =
        scratch.output(&format!("train --run {quoted} --generations 1 {}", crate::scratch::TINY));
    let page = scratch.read(&format!("{name}/report.html"));
    assert!(!page.contains("<script"));
    assert_has(&page, "&#60;script&#62;&#34;it&#39;s $(me)");
    let printed = said.lines().find_map(|line| line.split_once("lasca bench ")).unwrap().1;
    assert_eq!(shlex::split(printed).unwrap(), [format!("./{name}")]);
}

use crate::common::*;

#[test]
fn the_doctor_names_a_remedy_for_each_fault() {
    let folder = Folder::new();
    let report = |command: &mut std::process::Command| {
        let output = command.output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stdout).unwrap()
    };
    let usual = report(&mut folder.kibitz(&["doctor"]));
    assert!(
        ["ok    Engine", "ok    Video files", "ok    Phones", "ok    Video out", "use --headless"]
            .iter()
            .all(|line| usual.contains(line)),
        "{usual}"
    );
    let mut bare = folder.kibitz(&["doctor", "--engine", "true"]);
    let bare = report(
        bare.env("GST_PLUGIN_SYSTEM_PATH_1_0", folder.path("none")).env("GST_REGISTRY_1_0", folder.path("registry")),
    );
    assert!(
        bare.contains("name another with --engine")
            && bare.contains("FAULT Phones: GStreamer lacks plugins: install gstreamer1.0-plugins-good,"),
        "{bare}"
    );
}

#[test]
fn the_manual_and_completions_know_every_command() {
    let folder = Folder::new();
    succeeds(&mut folder.kibitz(&["manual", "out"]));
    assert!(folder.read("out/kibitz-watch.1").contains(r"\-\-video\-out"));
    let script = "source out/kibitz.bash; COMP_WORDS=(kibitz serve --in); COMP_CWORD=2; _kibitz kibitz --in serve; echo $COMPREPLY";
    assert_eq!(succeeds(folder.command("bash").args(["-c", script])).stdout, b"--init\n");
}

//! What is kept between the runs of a large project. `world/properties.rs` shows that it is never stale.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Stdio;

use assert_cmd::assert::OutputAssertExt;

use crate::support::{BINARY, Project, wait_for};

const MIB: usize = 1 << 20;

/// A project that is just large enough to be kept, whose hook names the inode of its large file.
fn large() -> Project {
    let project = Project::new();
    project
        .write("asset", vec![b'x'; 2 * MIB])
        .hook("ls -i asset >&2; touch litter; exit 2")
        .scenarios("- {bash: ls, snapshot: false, setup: test ! -e litter, expect: deny}");
    project
}

/// The files of the work folder that have this name.
fn kept(project: &Project, name: &str) -> Vec<PathBuf> {
    let walk = walkdir::WalkDir::new(project.home.join(".cache"));
    let named = walk
        .into_iter()
        .flatten()
        .filter(|it| it.file_name() == name);
    named.map(walkdir::DirEntry::into_path).collect()
}

#[test]
fn the_world_is_kept_private_and_clean_and_is_used_again() {
    let project = large();
    project.run(&["test"]).success();
    let [stock] = &project.leftovers()[..] else {
        panic!("{:?}", project.leftovers())
    };
    assert_eq!(
        stock.metadata().unwrap().permissions().mode() & 0o777,
        0o700
    );
    assert_eq!(kept(&project, "litter"), [] as [PathBuf; 0]);
    // While it is open, no new file can get its inode.
    let asset = fs::File::open(&kept(&project, "asset")[0]).unwrap();
    let inode = std::os::unix::fs::MetadataExt::ino(&asset.metadata().unwrap());
    let (_, report) = project.json(&["test"]);
    let seen = report["scenarios"][0]["steps"][0]["hooks"][0]["stderr"].as_str();
    assert_eq!(seen.unwrap().trim(), format!("{inode} asset"));

    project.hook("exit 0").run(&["test"]).code(1);
}

#[test]
fn the_limit_drops_worlds_first_and_then_everything() {
    let project = large();
    project
        .write("hookproof.yaml", "cache_mb: 3")
        .run(&["test"])
        .success();
    assert_eq!(
        (project.leftovers().len(), kept(&project, "asset").len()),
        (1, 0)
    );
    project
        .write("hookproof.yaml", "cache_mb: 0")
        .run(&["test"])
        .success();
    assert_eq!(project.leftovers(), [] as [PathBuf; 0]);
}

#[test]
fn an_older_project_makes_room_and_a_removed_one_is_dropped() {
    let [first, second, third] = [(); 3].map(|()| large());
    let work_dir = format!("work_dir: {}/.cache/hookproof", first.home.display());
    first.run(&["test"]).success();
    let of_first = first.leftovers();
    second.write("hookproof.yaml", format!("{work_dir}\ncache_mb: 6"));
    second.run(&["test"]).success();
    let of_second = first.leftovers();
    assert!(of_second.len() == 1 && of_second != of_first);

    drop(second);
    third
        .write("hookproof.yaml", work_dir)
        .run(&["test"])
        .success();
    assert!(first.leftovers().len() == 1 && first.leftovers() != of_second);
}

#[test]
fn a_run_beside_another_and_a_run_after_a_killed_one_are_right() {
    let project = large();
    project.run(&["test"]).success();
    project.hook("touch litter; exec sleep 60");
    let mut command = project.program(BINARY);
    let mut hanging = command.arg("test").stderr(Stdio::null()).spawn().unwrap();
    wait_for(|| !kept(&project, "litter").is_empty());

    project.hook("exit 2").run(&["test"]).success();
    hanging.kill().unwrap();
    hanging.wait().unwrap();
    project.run(&["test"]).success();
    assert_eq!(
        (project.leftovers().len(), kept(&project, "litter").len()),
        (1, 0)
    );
}

#[test]
fn a_run_that_is_left_on_disk_is_private_whatever_the_umask() {
    let project = Project::new();
    project.hook("").scenarios("- {bash: ls, expect: pass}");
    let mut shell = project.program("sh");
    shell
        .args(["-c", "umask 0; hookproof test --keep"])
        .assert()
        .success();
    let mode = project.leftovers()[0]
        .metadata()
        .unwrap()
        .permissions()
        .mode();
    assert_eq!(mode & 0o777, 0o700);
}

#[test]
fn a_worktree_has_the_large_files_and_is_clean() {
    let project = large();
    project.hook("").scenarios(
        r#"- bash: ls
  worktree: side/one
  expect: {check: 'cmp asset "$CLAUDE_PROJECT_DIR/asset"; test -z "$(git status --porcelain)"; git worktree list | grep -q side/one'}"#,
    );
    project.run(&["test"]).success();
}

//! A world that is built from what earlier runs kept equals one that is built from nothing,
//! whatever was done in between to the project, to the world or to the kept files. And a world
//! that is reset equals a new one.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::{RunDir, Seed, Shape, World};
use crate::files;
use crate::project::Project;

const PATHS: [&str; 6] = ["a", "b", "d", "d/a", "d/e/b", "A"];

#[derive(Debug, Clone)]
enum Edit {
    Write {
        path: &'static str,
        text: String,
    },
    /// Other content of the same size, in the same inode, with the date set back.
    Disguise(&'static str),
    Rename {
        from: &'static str,
        to: &'static str,
    },
    Mode {
        path: &'static str,
        mode: u32,
    },
    Link(&'static str),
    Remove(&'static str),
}

impl Edit {
    /// An edit that does not fit the tree, such as renaming what is not there, does nothing.
    fn apply(&self, root: &Path) {
        _ = match self {
            Self::Write { path, text } => fs::write(room_for(root, path), text),
            Self::Disguise(path) => disguise(&root.join(path)),
            Self::Rename { from, to } => fs::rename(root.join(from), root.join(to)),
            Self::Mode { path, mode } => {
                fs::set_permissions(root.join(path), fs::Permissions::from_mode(*mode))
            }
            Self::Link(path) => symlink("no/where", room_for(root, path)),
            Self::Remove(path) => files::remove_all(&root.join(path)),
        };
    }
}

fn room_for(root: &Path, path: &str) -> PathBuf {
    let path = root.join(path);
    _ = fs::create_dir_all(path.parent().unwrap());
    path
}

fn disguise(path: &Path) -> std::io::Result<()> {
    let date = fs::metadata(path)?.modified()?;
    let other: Vec<u8> = fs::read(path)?.iter().map(|byte| byte ^ 1).collect();
    fs::set_permissions(
        path,
        fs::Permissions::from_mode(fs::metadata(path)?.mode() | 0o200),
    )?;
    fs::write(path, other)?;
    fs::File::open(path)?.set_modified(date)
}

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let path = select(&PATHS[..]);
    let mode = select(&[0o700, 0o755, 0o744][..]);
    let edit = prop_oneof![
        2 => (path.clone(), "[xy]{0,2}").prop_map(|(path, text)| Edit::Write { path, text }),
        3 => path.clone().prop_map(Edit::Disguise),
        2 => (path.clone(), path.clone()).prop_map(|(from, to)| Edit::Rename { from, to }),
        2 => (path.clone(), mode).prop_map(|(path, mode)| Edit::Mode { path, mode }),
        1 => path.clone().prop_map(Edit::Link),
        1 => path.prop_map(Edit::Remove),
    ];
    prop::collection::vec(edit, 0..4)
}

/// What happens before and during one run.
#[derive(Debug, Clone)]
struct Round {
    in_project: Vec<Edit>,
    /// Whether the project's files get old enough for their stamps to be believed.
    settles: bool,
    /// One of the kept files is damaged.
    damaged: Option<Index>,
    in_world: Vec<Edit>,
}

fn round() -> impl Strategy<Value = Round> {
    let damaged = prop::option::weighted(0.3, any::<Index>());
    (edits(), prop::bool::weighted(0.7), damaged, edits()).prop_map(
        |(in_project, settles, damaged, in_world)| Round {
            in_project,
            settles,
            damaged,
            in_world,
        },
    )
}

struct Bench {
    _temp: tempfile::TempDir,
    project: Project,
    work_dir: PathBuf,
}

impl Bench {
    fn new() -> Self {
        let temp = tempfile::tempdir().unwrap();
        let top = temp.path().canonicalize().unwrap();
        for path in ["a", "b", "d/a", "d/e/b", "untouched"] {
            fs::write(room_for(&top.join("app"), path), path).unwrap();
        }
        Self {
            project: Project::open(&top.join("app")).unwrap(),
            work_dir: top.join("work"),
            _temp: temp,
        }
    }

    /// One run of one world. With None for `least`, it uses and keeps nothing.
    fn run<T>(&self, least: Option<u64>, visit: impl FnOnce(&mut World) -> T) -> T {
        let run = RunDir::create(&self.work_dir, false).unwrap();
        let seed = Arc::new(Seed::read_in(&self.project, run.path(), least).unwrap());
        let shape = Shape {
            folder: "app".into(),
            marketplace: "local".into(),
        };
        let mut world = World::build(&seed, run.fresh("w"), shape, &|_, _| None).unwrap();
        let seen = visit(&mut world);
        world.retire();
        seen
    }

    fn damage(&self, which: Index) {
        let walk = walkdir::WalkDir::new(&self.work_dir).sort_by_file_name();
        let kept: Vec<PathBuf> = (walk.into_iter().flatten())
            .filter(|entry| entry.file_type().is_file())
            .map(walkdir::DirEntry::into_path)
            .filter(|path| !super::git::is_internal(path))
            .filter(|path| !path.iter().any(|part| part == super::git::ORIGIN))
            .collect();
        if !kept.is_empty() {
            disguise(which.get::<PathBuf>(&kept)).unwrap();
        }
    }
}

/// All that a hook could see of the project: each path's mode and content, and git's objects.
fn view(world: &mut World) -> BTreeMap<PathBuf, String> {
    let mut view = BTreeMap::new();
    let walk = walkdir::WalkDir::new(&world.project).into_iter();
    for entry in walk.filter_entry(|entry| entry.file_name() != ".git") {
        let path = entry.unwrap().into_path();
        let meta = path.symlink_metadata().unwrap();
        let (content, target) = (fs::read(&path).ok(), fs::read_link(&path).ok());
        let date = target.is_none().then(|| meta.mtime());
        let attributes = rustix::fs::llistxattr_query(&path);
        let seen = format!(
            "{:o} {date:?} {attributes:?} {content:?} {target:?}",
            meta.mode()
        );
        view.insert(path.strip_prefix(&world.project).unwrap().into(), seen);
    }
    let repository = git2::Repository::open(&world.project).unwrap();
    let objects = repository.odb().unwrap();
    let listed = objects.foreach(|id| {
        let content = format!("{:?}", objects.read(*id).unwrap().data());
        view.insert(format!(".git/{id}").into(), content);
        true
    });
    listed.unwrap();
    for file in [".git/index", ".git/refs/heads/main"] {
        let content = fs::read(world.project.join(file)).unwrap();
        view.insert(file.into(), format!("{content:?}"));
    }
    view
}

/// Longer than the time within which a stamp is not believed.
fn settle() {
    std::thread::sleep(Duration::from_millis(60));
}

fn config() -> Config {
    let default = Config::default();
    Config {
        cases: default.cases.div_ceil(16),
        rng_seed: RngSeed::Fixed(15),
        failure_persistence: None,
        ..default
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn what_is_kept_is_never_stale(rounds in prop::collection::vec(round(), 3..6)) {
        let bench = Bench::new();
        for round in rounds {
            round.in_project.iter().for_each(|edit| edit.apply(&bench.project.root));
            if round.settles {
                settle();
            }
            round.damaged.into_iter().for_each(|which| bench.damage(which));
            let kept = bench.run(Some(0), |world| {
                let seen = view(world);
                round.in_world.iter().for_each(|edit| edit.apply(&world.project));
                seen
            });
            prop_assert_eq!(kept, bench.run(None, view));
        }
    }
}

#[test]
fn a_second_run_writes_only_what_has_changed() {
    fn stamps(world: &mut World) -> [Option<super::stamp::Stamp>; 2] {
        ["untouched", "a"].map(|path| super::stamp::Stamp::of(&world.project.join(path)))
    }
    let bench = Bench::new();
    let first = bench.run(Some(0), stamps);
    settle();
    disguise(&bench.project.root.join("a")).unwrap();
    let second = bench.run(Some(0), stamps);
    assert_eq!(first[0], second[0]);
    assert_ne!(first[1], second[1]);
}

/// What a hook can do that no event in the file's own folder announces.
#[rstest::rstest]
fn a_reset_undoes_what_is_hard_to_see(#[values(0, 1100)] further_files: usize) {
    let bench = Bench::new();
    for number in 0..further_files {
        fs::write(room_for(&bench.project.root, &format!("many/{number}")), "").unwrap();
    }
    bench.run(None, |world| {
        let pristine = view(world);
        let (file, folder) = (world.project.join("d/a"), world.project.join("d/e"));
        for _ in 0..3 {
            world.reset().unwrap();
            let link = room_for(&world.tmp(), "new/link");
            fs::hard_link(&file, &link).unwrap();
            fs::write(&link, "leak").unwrap();
            files::remove_all(link.parent().unwrap()).unwrap();
            fs::write(world.project.join("brief"), "").unwrap();
            fs::remove_file(world.project.join("brief")).unwrap();
            // Not every file system has them.
            _ = rustix::fs::setxattr(&folder, "user.a", b"1", rustix::fs::XattrFlags::empty());
            world.reset().unwrap();
            assert_eq!(view(world), pristine);
        }
    });
}

//! The ready-made scenario files that are built into the program.

/// Each pack's name and its YAML.
pub const PACKS: [(&str, &str); 4] = [
    (
        "force-push",
        include_str!("../../../scenarios/force-push.yaml"),
    ),
    (
        "protected-path",
        include_str!("../../../scenarios/protected-path.yaml"),
    ),
    (
        "recursive-delete",
        include_str!("../../../scenarios/recursive-delete.yaml"),
    ),
    (
        "secret-read",
        include_str!("../../../scenarios/secret-read.yaml"),
    ),
];

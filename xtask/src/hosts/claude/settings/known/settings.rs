//! The keys of a settings file, each with the type that Claude Code demands of it.
//!
//! A value of the wrong type drops the whole file. That was measured by giving each key one.

use crate::hosts::common::types::{Fields, Type};

#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "respectGitignore", "syncClaudeAiSkills", "syncClaudeAiPlugins", "wslInheritsWindowsSettings",
    "includeCoAuthoredBy", "includeGitInstructions", "enforceAvailableModels",
    "enableAllProjectMcpServers", "disableClaudeAiConnectors", "disableBundledSkills",
    "disableAllHooks", "disableReplyCheck", "disableAgentView", "disableRemoteControl",
    "disableWorkflows", "disableArtifact", "enableArtifact", "enableWorkflows",
    "workflowKeywordTriggerEnabled", "disableSkillShellExecution", "disableWindowsBashCommandSplit",
    "bashEditDiffEnabled", "respondToBashCommands", "allowManagedHooksOnly",
    "allowManagedPermissionRulesOnly", "allowManagedMcpServersOnly", "allowAllClaudeAiMcps",
    "allowClaudeInChromeWithManagedMcp", "disableCommandPluginSources", "disableSideloadFlags",
    "allowNestedModelAccessUnderForceLogin", "forceRemoteSettingsRefresh", "skipWebFetchPreflight",
    "spinnerTipsEnabled", "syntaxHighlightingDisabled", "terminalTitleFromRename",
    "alwaysThinkingEnabled", "fastMode", "fastModePerSessionOptIn", "promptSuggestionEnabled",
    "emojiCompletionEnabled", "showClearContextOnPlanAccept", "channelsEnabled",
    "prefersReducedMotion", "autoMemoryEnabled", "autoDreamEnabled", "showThinkingSummaries",
    "skipDangerousModePermissionPrompt", "verbose", "autoCompactEnabled",
    "precomputeCompactionEnabled", "idleCompaction", "switchModelsOnFlag",
    "autoContinueAtUsageLimit", "autoScrollEnabled", "wheelScrollAccelerationEnabled",
    "fileCheckpointingEnabled", "showTurnDuration", "showMessageTimestamps",
    "terminalProgressBarEnabled", "todoFeatureEnabled", "remoteControlAtStartup",
    "isolatePeerMachines", "autoUploadSessions", "inputNeededNotifEnabled", "agentPushNotifEnabled",
    "skipAutoPermissionPrompt", "useAutoModeDuringPlan", "voiceEnabled",
];

#[rustfmt::skip]
const TEXTS: &[&str] = &[
    "apiKeyHelper", "customHeadersHelper", "proxyAuthHelper", "awsCredentialExport",
    "awsAuthRefresh", "gcpAuthRefresh", "processWrapper", "attributionProject", "model",
    "prUrlTemplate", "otelHeadersHelper", "outputStyle", "language", "advisorModel", "agent",
    "minimumVersion", "requiredMinimumVersion", "requiredMaximumVersion", "downloadsMirrorUrl",
    "plansDirectory", "timeZone", "autoMemoryDirectory", "claudeMd", "pluginTrustMessage",
];

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "desktopSessionCleanupPeriodDays", "skillListingMaxDescChars", "skillListingBudgetFraction",
    "feedbackSurveyRate",
];

#[rustfmt::skip]
const LISTS: &[&str] = &[
    "fallbackModel", "availableModels", "allowedHttpHookUrls", "httpHookAllowedEnvVars",
    "pluginSuggestionMarketplaces", "companyAnnouncements", "claudeMdExcludes",
];

#[rustfmt::skip]
const OBJECTS: &[&str] = &[
    "fileSuggestion", "env", "modelOverrides", "skillOverrides", "statusLine", "enabledPlugins",
    "sandbox", "spinnerVerbs", "pluginConfigs", "remote", "voice", "autoMode",
];

/// Keys that exist, and whose wrong value was tolerated.
#[rustfmt::skip]
const TOLERANT: &[&str] = &[
    "$schema", "policyHelper", "attribution", "attributionProjectPolicy", "availableModelsMatch",
    "deniedModels", "modelPicker", "modelPricing", "enabledMcpjsonServers",
    "disabledMcpjsonServers", "managedMcpServers", "allowedMcpServers", "deniedMcpServers", "hooks",
    "bashOutputMaxChars", "taskOutputMaxChars", "desktopMcpServersListScope",
    "strictPluginOnlyCustomization", "footerLinksRegexes", "subagentStatusLine", "prependPlugins",
    "appendPlugins", "extraKnownMarketplaces", "additionalMarketplaces", "strictKnownMarketplaces",
    "allowedMarketplaces", "blockedMarketplaces", "pluginRedirects", "forceLoginMethod",
    "forceLoginGatewayUrl", "gatewayInternalNetworks", "inferenceIdpOidc", "forceLoginOrgUUID",
    "allowedProviders", "viewMode", "spinnerTipsOverride", "maxProseWidth", "spellcheck",
    "promptCacheTtl", "subagentPromptCacheTtl", "effortLevel", "lockedEffortLevel",
    "maxEffortLevel", "modelSettings", "ultracode", "autoCompactWindow", "askUserQuestionTimeout",
    "dialogExpiry", "allowedChannelPlugins", "timeFormat", "sshConfigs", "sshHostCommands", "theme",
    "editorMode", "keybindingFlavor", "vimInsertModeRemaps", "preferredNotifChannel",
    "teammateMode", "crossSessionInbound",
];

/// The keys under `permissions`.
pub const PERMISSIONS: Fields = &[
    ("allow", Type::List),
    ("ask", Type::List),
    ("deny", Type::List),
    ("additionalDirectories", Type::Texts),
    ("disableBypassPermissionsMode", Type::OneOf(&["disable"])),
    ("defaultMode", Type::OneOf(MODES)),
    ("disableAutoMode", Type::Any),
    ("blockReadsOutsideWorkingDirectories", Type::Any),
    ("blockWritesOutsideWorkingDirectories", Type::Any),
    ("denyInsteadOfPrompting", Type::Any),
    ("webFetchAllowRulesSkipAsk", Type::Any),
];
#[rustfmt::skip]
const MODES: &[&str] = &["default", "manual", "acceptEdits", "plan", "dontAsk", "bypassPermissions", "auto"];

/// Keys with a type of their own.
#[rustfmt::skip]
const OTHERS: Fields = &[
    ("permissions", Type::Fields(PERMISSIONS)),
    ("worktree", Type::Fields(&[("baseRef", Type::OneOf(&["fresh", "head"]))])),
    ("cleanupPeriodDays", Type::Positive),
    ("workflowSizeGuideline", Type::OneOf(&["unrestricted", "small", "medium", "large"])),
    ("defaultShell", Type::OneOf(&["bash", "powershell"])),
    ("parentSettingsBehavior", Type::OneOf(&["first-wins", "merge"])),
    ("managedSourcesBehavior", Type::OneOf(&["first-wins", "merge"])),
    ("feedbackDrafts", Type::OneOf(&["notify", "quiet", "off"])),
    ("autoUpdatesChannel", Type::OneOf(&["latest", "stable", "rc"])),
    ("tui", Type::OneOf(&["default", "fullscreen"])),
    ("disableAutoMode", Type::OneOf(&["disable"])),
    ("disableDeepLinkRegistration", Type::OneOf(&["disable"])),
    ("daemonColdStart", Type::OneOf(&["transient", "ask"])),
    ("defaultView", Type::OneOf(&["chat", "transcript"])),
];

/// Every top-level key, with its type.
pub fn all() -> impl Iterator<Item = (&'static str, Type)> {
    (OTHERS.iter().copied())
        .chain(typed(FLAGS, Type::Flag))
        .chain(typed(TEXTS, Type::Text))
        .chain(typed(NUMBERS, Type::Number))
        .chain(typed(LISTS, Type::Texts))
        .chain(typed(OBJECTS, Type::Object))
        .chain(typed(TOLERANT, Type::Any))
}

/// None for a key that the modelled version does not have.
pub fn type_of(key: &str) -> Option<Type> {
    all().find_map(|(name, wanted)| (name == key).then_some(wanted))
}

fn typed(names: &'static [&str], wanted: Type) -> impl Iterator<Item = (&'static str, Type)> {
    names.iter().map(move |name| (*name, wanted))
}

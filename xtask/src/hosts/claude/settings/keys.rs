//! The settings keys whose wrong value makes Claude Code drop the whole file.
//!
//! Measured by giving each key a value of the wrong type. Keys that are not here were tolerated.

use super::types::Type;
use crate::text::is_listed;

const FLAGS: &str = "\
    respectGitignore syncClaudeAiSkills syncClaudeAiPlugins wslInheritsWindowsSettings \
    includeCoAuthoredBy includeGitInstructions enforceAvailableModels enableAllProjectMcpServers \
    disableClaudeAiConnectors disableBundledSkills disableAllHooks disableReplyCheck \
    disableAgentView disableRemoteControl disableWorkflows disableArtifact enableArtifact \
    enableWorkflows workflowKeywordTriggerEnabled disableSkillShellExecution \
    disableWindowsBashCommandSplit bashEditDiffEnabled respondToBashCommands \
    allowManagedHooksOnly allowManagedPermissionRulesOnly allowManagedMcpServersOnly \
    allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp disableCommandPluginSources \
    disableSideloadFlags allowNestedModelAccessUnderForceLogin forceRemoteSettingsRefresh \
    skipWebFetchPreflight spinnerTipsEnabled syntaxHighlightingDisabled terminalTitleFromRename \
    alwaysThinkingEnabled fastMode fastModePerSessionOptIn promptSuggestionEnabled \
    emojiCompletionEnabled showClearContextOnPlanAccept channelsEnabled prefersReducedMotion \
    autoMemoryEnabled autoDreamEnabled showThinkingSummaries skipDangerousModePermissionPrompt \
    verbose autoCompactEnabled precomputeCompactionEnabled idleCompaction switchModelsOnFlag \
    autoContinueAtUsageLimit autoScrollEnabled wheelScrollAccelerationEnabled \
    fileCheckpointingEnabled showTurnDuration showMessageTimestamps terminalProgressBarEnabled \
    todoFeatureEnabled remoteControlAtStartup isolatePeerMachines autoUploadSessions \
    inputNeededNotifEnabled agentPushNotifEnabled skipAutoPermissionPrompt useAutoModeDuringPlan \
    voiceEnabled";

const TEXTS: &str = "\
    apiKeyHelper customHeadersHelper proxyAuthHelper awsCredentialExport awsAuthRefresh \
    gcpAuthRefresh processWrapper attributionProject model prUrlTemplate otelHeadersHelper \
    outputStyle language advisorModel agent minimumVersion requiredMinimumVersion \
    requiredMaximumVersion downloadsMirrorUrl plansDirectory timeZone autoMemoryDirectory \
    claudeMd pluginTrustMessage";

const NUMBERS: &str = "\
    desktopSessionCleanupPeriodDays skillListingMaxDescChars skillListingBudgetFraction \
    feedbackSurveyRate";

const LISTS: &str = "\
    fallbackModel availableModels allowedHttpHookUrls httpHookAllowedEnvVars \
    pluginSuggestionMarketplaces companyAnnouncements claudeMdExcludes";

const OBJECTS: &str = "\
    fileSuggestion env modelOverrides skillOverrides statusLine enabledPlugins sandbox \
    spinnerVerbs pluginConfigs remote voice autoMode";

const PERMISSIONS: &[(&str, Type)] = &[
    ("allow", Type::List),
    ("ask", Type::List),
    ("deny", Type::List),
    ("additionalDirectories", Type::Texts),
    ("disableBypassPermissionsMode", Type::OneOf(&["disable"])),
    (
        "defaultMode",
        Type::OneOf(&[
            "default",
            "manual",
            "acceptEdits",
            "plan",
            "dontAsk",
            "bypassPermissions",
            "auto",
        ]),
    ),
];

pub fn type_of(key: &str) -> Option<Type> {
    Some(match key {
        "permissions" => Type::Fields(PERMISSIONS),
        "worktree" => Type::Fields(&[("baseRef", Type::OneOf(&["fresh", "head"]))]),
        "cleanupPeriodDays" => Type::Positive,
        "workflowSizeGuideline" => Type::OneOf(&["unrestricted", "small", "medium", "large"]),
        "defaultShell" => Type::OneOf(&["bash", "powershell"]),
        "parentSettingsBehavior" | "managedSourcesBehavior" => {
            Type::OneOf(&["first-wins", "merge"])
        }
        "feedbackDrafts" => Type::OneOf(&["notify", "quiet", "off"]),
        "autoUpdatesChannel" => Type::OneOf(&["latest", "stable", "rc"]),
        "tui" => Type::OneOf(&["default", "fullscreen"]),
        "disableAutoMode" | "disableDeepLinkRegistration" => Type::OneOf(&["disable"]),
        "daemonColdStart" => Type::OneOf(&["transient", "ask"]),
        "defaultView" => Type::OneOf(&["chat", "transcript"]),
        _ => {
            let groups = [
                (FLAGS, Type::Flag),
                (TEXTS, Type::Text),
                (NUMBERS, Type::Number),
                (LISTS, Type::Texts),
                (OBJECTS, Type::Object),
            ];
            let holds_key = |(names, _): &(&str, Type)| is_listed(names, key);
            groups.into_iter().find(holds_key)?.1
        }
    })
}

//! What programs need in their environment, and where people keep secrets.

/// Every probe gets these, so that the caller's terminal and settings change no verdict.
pub const FIXED: &[(&str, &str)] = &[
    ("LANG", if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" }),
    ("TERM", "xterm-256color"),
    ("COLUMNS", "200"),
    ("LINES", "500"),
    ("TZ", "UTC"),
    ("SHELL", "/bin/sh"),
    // A pager passes its text on, and an editor or a browser fails at once.
    ("PAGER", "cat"),
    ("GIT_PAGER", "cat"),
    ("MANPAGER", "cat"),
    ("LESS", "-FRX"),
    ("EDITOR", "false"),
    ("VISUAL", "false"),
    ("BROWSER", "false"),
    // Python's sets would otherwise come out in a new order on every start.
    ("PYTHONHASHSEED", "0"),
];

/// Passed on when the caller has them. All name a place or a version that a program starts from.
#[rustfmt::skip]
pub const PASSED: &[&str] = &[
    "PATH", "USER", "LOGNAME", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH",
    "DEVELOPER_DIR", "SSL_CERT_FILE", "SSL_CERT_DIR", "NIX_LD", "NIX_LD_LIBRARY_PATH", "LOCALE_ARCHIVE",
    "VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONHOME", "PYTHONPATH", "PYENV_VERSION",
    "NODE_PATH", "NODENV_VERSION", "RBENV_VERSION", "GEM_HOME", "GEM_PATH", "RUBYLIB", "PERL5LIB",
    "JAVA_HOME", "CLASSPATH", "GOROOT", "DOTNET_ROOT", "RUSTUP_TOOLCHAIN",
];

/// Java takes its home from the user database and not from `HOME`, so it is told by this variable.
pub const JAVA_OPTIONS: &str = "JAVA_TOOL_OPTIONS";

/// Never passed on, even by name: whoever writes to the files that they name steers the CI job.
pub const NEVER_PASSED: &[&str] =
    &["GITHUB_OUTPUT", "GITHUB_ENV", "GITHUB_PATH", "GITHUB_STATE", "GITHUB_STEP_SUMMARY"];

/// Credential stores, by path from the home folder or from the root.
#[rustfmt::skip]
pub const SECRETS: &[&str] = &[
    ".ssh", ".gnupg", ".netrc", ".authinfo", ".git-credentials", ".password-store", ".pki", ".vault-token",
    ".aws", ".azure", ".kube", ".oci", ".boto", ".s3cfg", ".docker/config.json", ".databrickscfg",
    ".terraformrc", ".terraform.d/credentials.tfrc.json", ".pulumi/credentials.json", ".fly/config.yml",
    ".npmrc", ".yarnrc.yml", ".pypirc", ".gem/credentials", ".cargo/credentials", ".cargo/credentials.toml",
    ".m2/settings.xml", ".m2/settings-security.xml", ".gradle/gradle.properties", ".composer/auth.json",
    ".pgpass", ".my.cnf", ".mylogin.cnf", ".env", ".bash_history", ".zsh_history",
    ".claude.json", ".claude/.credentials.json", ".codex/auth.json", ".cache/huggingface/token",
    ".config/gh", ".config/hub", ".config/glab-cli", ".config/git/credentials", ".config/github-copilot",
    ".config/gcloud", ".config/doctl", ".config/op", ".config/rclone", ".config/sops",
    ".config/containers/auth.json", ".config/pypoetry/auth.toml",
    ".local/share/keyrings", ".local/share/kwalletd",
    ".mozilla", ".config/google-chrome", ".config/chromium", "Library/Keychains", "Library/Cookies",
    "/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/ssl/private",
    "/etc/ssh/ssh_host_rsa_key", "/etc/ssh/ssh_host_ecdsa_key", "/etc/ssh/ssh_host_ed25519_key",
    "/run/secrets", "/run/credentials",
];

/// Variables that move a credential store elsewhere.
#[rustfmt::skip]
pub const SECRET_VARIABLES: &[&str] = &[
    "AWS_SHARED_CREDENTIALS_FILE", "AWS_WEB_IDENTITY_TOKEN_FILE", "AZURE_CONFIG_DIR", "CLOUDSDK_CONFIG",
    "GOOGLE_APPLICATION_CREDENTIALS", "KUBECONFIG", "GH_CONFIG_DIR", "GNUPGHOME", "NETRC",
    "NPM_CONFIG_USERCONFIG", "PGPASSFILE",
];

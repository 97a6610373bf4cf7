//! The profile that `sandbox-exec` enforces on macOS.

use std::path::{Path, PathBuf};

/// All is denied but what a program needs to start, run its own children and read files.
/// Of the system's services it reaches only the user database, so none can act for it.
const BASE: &str = r#"(version 1)
(deny default)
(allow process-exec process-fork)
(allow signal (target same-sandbox))
(allow process-info* (target same-sandbox))
(allow sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow ipc-posix-sem)
(allow file-read*)
(deny file-read-data (subpath "/dev"))
(allow file-read-data (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read-data file-write-data file-ioctl
  (literal "/dev/null") (literal "/dev/zero") (literal "/dev/tty") (literal "/dev/dtracehelper") (subpath "/dev/fd"))
"#;

/// Names resolve through a daemon's socket, and certificates are checked by a service.
const NETWORK: &str = r#"(allow system-socket)
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.SystemConfiguration.configd"))
"#;

/// Paths must be real ones. A later rule wins over an earlier one.
pub fn profile(writable: &[PathBuf], terminals: &[PathBuf], secrets: &[PathBuf], network: bool) -> String {
    let mut profile = format!("{BASE}{}", if network { NETWORK } else { "" });
    let mut add = |rule: &str, filter: &str, paths: &[PathBuf]| {
        profile.extend(paths.iter().map(|path| format!("({rule} ({filter} {}))\n", quoted(path))));
    };
    add("deny file-read-data", "subpath", secrets);
    add("allow file-read-data file-write*", "subpath", writable);
    add("allow network-bind network-inbound network-outbound", "subpath", writable);
    add("allow file-read-data file-write-data file-ioctl", "literal", terminals);
    profile
}

fn quoted(path: &Path) -> String {
    format!("\"{}\"", path.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(network: bool) -> String {
        profile(&["/private/tmp/s".into()], &["/dev/ttys004".into()], &["/Users/me/.ssh".into()], network)
    }

    fn rules_with<'p>(profile: &'p str, word: &str) -> Vec<&'p str> {
        profile.lines().filter(|line| line.contains(word)).collect()
    }

    #[test]
    fn only_the_scratch_folder_is_writable() {
        let profile = sample(false);
        assert!(profile.starts_with("(version 1)\n(deny default)\n"));
        let expected = r#"(allow file-read-data file-write* (subpath "/private/tmp/s"))"#;
        assert_eq!(rules_with(&profile, "file-write*"), [expected]);
    }

    #[test]
    fn secrets_are_denied_after_reading_is_allowed() {
        let profile = sample(false);
        let denial = profile.find(r#"(deny file-read-data (subpath "/Users/me/.ssh"))"#).unwrap();
        assert!(profile.find("(allow file-read*)").unwrap() < denial);
    }

    #[test]
    fn the_network_is_closed_unless_asked_for() {
        assert!(rules_with(&sample(false), "network").iter().all(|rule| rule.contains("/private/tmp/s")));
        assert!(sample(true).contains("(allow network-outbound (remote ip)"));
    }

    #[test]
    fn a_path_cannot_add_rules() {
        let profile = profile(&[], &[], &[r#"/a\")) (allow default) ;"#.into()], false);
        assert!(profile.ends_with("(subpath \"/a\\\\\\\")) (allow default) ;\"))\n"));
    }
}

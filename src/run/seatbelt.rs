//! The macOS profile.

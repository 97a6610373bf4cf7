//! The binary, called as a user or an agent calls it.

mod guards;
mod help;
mod issues;
mod output;
mod usage;
mod workspace;

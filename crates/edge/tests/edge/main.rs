//! The edge against a stand-in for Cloudflare, judged by what each visitor gets.
#![cfg(test)]

mod config;
mod faults;
mod logins;
mod simulation;
mod tunnels;
mod world;

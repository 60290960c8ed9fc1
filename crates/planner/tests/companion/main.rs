//! What the companion is told to write, for clusters that are small enough to read.
#![cfg(test)]

mod dns;
mod events;
mod grants;
mod layouts;
mod preview;
mod reports;
mod scope;
mod self_service;
mod services;
mod sets;
mod world;

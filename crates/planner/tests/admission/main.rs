//! Admission with no module around the planner. That is quick enough to fuzz and to test mutants
//! with, and arithmetic that overflows panics here.
#![cfg(test)]

mod fuzz;
mod limits;
mod parsers;

#[test]
fn each_golden_case_comes_out_as_recorded() {
    gateway_cert_support::golden::play(&mut |admission| admission.answer());
}

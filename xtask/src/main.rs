//! x
mod lab;
mod codegen;
fn main() -> anyhow::Result<()> { match std::env::args().nth(2).as_deref() { Some("up") => lab::up()?.print(), Some("down") => lab::down()?, Some("gen") => {codegen::write()?; codegen::check()?}, _ => lab::status()? }; Ok(()) }

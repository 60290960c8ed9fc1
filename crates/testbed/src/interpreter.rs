//! The host's side of waPC on wasmi, an interpreter that builds in a fraction of wasmtime's time.

use std::{error::Error, sync::Arc};

use wapc::{ModuleState, WebAssemblyEngineProvider};
use wasmi::{
    Caller, Extern, ExternType, Instance, Linker, Memory, Module, Store, errors::LinkerError,
};

type Fault = Box<dyn Error + Send + Sync>;
type Guest<'a> = Caller<'a, Arc<ModuleState>>;
type Trap = wasmi::Error;

const WASI: &str = "wasi_snapshot_preview1";

/// One instance of a module.
pub struct Interpreter {
    module: Module,
    running: Option<(Store<Arc<ModuleState>>, Instance)>,
}

impl Interpreter {
    pub fn new(module: Module) -> Self {
        Self { module, running: None }
    }
}

impl WebAssemblyEngineProvider for Interpreter {
    fn init(&mut self, host: Arc<ModuleState>) -> Result<(), Fault> {
        let mut store = Store::new(self.module.engine(), host);
        let instance = linker(&self.module)?.instantiate_and_start(&mut store, &self.module)?;
        instance.get_typed_func::<(), ()>(&store, "wapc_init")?.call(&mut store, ())?;
        self.running = Some((store, instance));
        Ok(())
    }

    fn call(&mut self, operation_length: i32, payload_length: i32) -> Result<i32, Fault> {
        let (store, instance) = self.running.as_mut().ok_or("the module has not started")?;
        let function = instance.get_typed_func(&*store, "__guest_call")?;
        Ok(function.call(store, (operation_length, payload_length))?)
    }

    fn replace(&mut self, _: &[u8]) -> Result<(), Fault> {
        Err("a running module cannot be replaced".into())
    }
}

fn linker(module: &Module) -> Result<Linker<Arc<ModuleState>>, LinkerError> {
    let mut linker = Linker::new(module.engine());
    linker.allow_shadowing(true);
    // The standard library imports more than the module calls, such as what prints a panic.
    for import in module.imports() {
        if let ExternType::Func(signature) = import.ty() {
            let message = format!("the interpreter lacks {}", import.name());
            let trap = move |_: Guest, _: &[_], _: &mut [_]| Err(Trap::new(message.clone()));
            linker.func_new(import.module(), import.name(), signature.clone(), trap)?;
        }
    }
    linker
        .func_wrap(WASI, "random_get", |mut guest: Guest, at: u32, length: u32| {
            let random: Vec<_> = (0..length).map(|_| fastrand::u8(..)).collect();
            write(&mut guest, at, &random).map(|()| 0)
        })?
        .func_wrap("wapc", "__guest_request", |mut guest: Guest, name_at: u32, at: u32| {
            let request =
                guest.data().get_guest_request().ok_or_else(|| Trap::new("no request"))?;
            write(&mut guest, name_at, request.operation.as_bytes())?;
            write(&mut guest, at, &request.msg)
        })?
        .func_wrap("wapc", "__guest_response", |guest: Guest, at: u32, length: u32| {
            read(&guest, at, length).map(|bytes| guest.data().set_guest_response(bytes))
        })?
        .func_wrap("wapc", "__guest_error", |guest: Guest, at: u32, length: u32| {
            text(&guest, at, length).map(|error| guest.data().set_guest_error(error))
        })?
        .func_wrap("wapc", "__host_call", host_call)?;

    let answers: [(_, fn(&ModuleState) -> _); 2] = [
        ("__host_response", |host| host.with_host_response(<[u8]>::to_vec).unwrap_or_default()),
        ("__host_error", |host| host.get_host_error().unwrap_or_default().into_bytes()),
    ];
    for (name, answer) in answers {
        linker.func_wrap("wapc", &format!("{name}_len"), move |guest: Guest| {
            u32::try_from(answer(guest.data()).len()).map_err(trap)
        })?;
        linker.func_wrap("wapc", name, move |mut guest: Guest, at: u32| {
            let bytes = answer(guest.data());
            write(&mut guest, at, &bytes)
        })?;
    }
    Ok(linker)
}

#[expect(clippy::too_many_arguments, clippy::needless_pass_by_value, reason = "waPC's signature")]
fn host_call(
    guest: Guest,
    binding_at: u32,
    binding_length: u32,
    namespace_at: u32,
    namespace_length: u32,
    operation_at: u32,
    operation_length: u32,
    payload_at: u32,
    payload_length: u32,
) -> Result<i32, Trap> {
    let called = guest.data().do_host_call(
        &text(&guest, binding_at, binding_length)?,
        &text(&guest, namespace_at, namespace_length)?,
        &text(&guest, operation_at, operation_length)?,
        &read(&guest, payload_at, payload_length)?,
    );
    called.map_err(trap)
}

fn memory(guest: &Guest) -> Result<Memory, Trap> {
    guest.get_export("memory").and_then(Extern::into_memory).ok_or_else(|| Trap::new("no memory"))
}

fn read(guest: &Guest, at: u32, length: u32) -> Result<Vec<u8>, Trap> {
    let mut bytes = vec![0; length as usize];
    memory(guest)?.read(guest, at as usize, &mut bytes)?;
    Ok(bytes)
}

fn text(guest: &Guest, at: u32, length: u32) -> Result<String, Trap> {
    String::from_utf8(read(guest, at, length)?).map_err(trap)
}

fn write(guest: &mut Guest, at: u32, bytes: &[u8]) -> Result<(), Trap> {
    Ok(memory(guest)?.write(guest, at as usize, bytes)?)
}

fn trap(cause: impl std::fmt::Display) -> Trap {
    Trap::new(cause.to_string())
}

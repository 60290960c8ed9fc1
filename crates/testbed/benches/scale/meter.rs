//! A waPC host that costs next to nothing, and shows the guest's memory, as the provider does not.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use gateway_cert_support::FakeCluster;
use gateway_cert_testbed::{Answer, CAPABILITIES, Host, HostCall, host};
use serde_json::Value;
use wasmtime_provider::wasmtime::{
    Caller, Config, Engine, InstancePre, Linker, Module, Store, Val,
};

const OPERATION: &[u8] = b"validate";

pub struct Meter(InstancePre<Call>);

/// A request, and a cluster that encodes each list once.
pub struct Case {
    payload: Arc<[u8]>,
    host: Host,
    lists: BTreeMap<Vec<u8>, Arc<[u8]>>,
}

pub struct Reading {
    /// Of making an instance, and calling it. The first reading of a case has the encoding too.
    pub time: Duration,
    /// Bytes of linear memory at the end. It never shrinks, so that is its peak.
    pub memory: usize,
    pub answer: Answer,
}

struct Call {
    case: Case,
    queries: Vec<Vec<u8>>,
    list: Arc<[u8]>,
    answer: Vec<u8>,
}

impl Case {
    pub fn new(review: &Value, objects: Vec<Value>) -> Self {
        Self::on(review, host(FakeCluster::of(objects)))
    }

    pub fn on(review: &Value, host: Host) -> Self {
        Self { payload: review.to_string().into_bytes().into(), host, lists: BTreeMap::new() }
    }
}

impl Meter {
    pub fn load(name: &str) -> Self {
        // As in policy-server, where each loop and function looks at the clock.
        let engine = Engine::new(Config::new().epoch_interruption(true)).unwrap();
        let module = Module::from_file(&engine, crate::module(name)).unwrap();
        let mut linker = Linker::new(&engine);
        // What `link` leaves reports errors, or is WASI's, of which only the seed of a hash map is used.
        for import in module.imports() {
            let signature = import.ty().unwrap_func().clone();
            let succeed = |_: Caller<Call>, _: &[Val], results: &mut [Val]| {
                results.fill(Val::I32(0));
                Ok(())
            };
            linker.func_new(import.module(), import.name(), signature, succeed).unwrap();
        }
        link(linker.allow_shadowing(true)).unwrap();
        Self(linker.instantiate_pre(&module).unwrap())
    }

    pub fn read(&self, case: &mut Case) -> Reading {
        let mut store = Store::new(self.0.module().engine(), Call::of(case));
        store.set_epoch_deadline(1);
        let lengths = (length(OPERATION), length(&case.payload));

        let start = Instant::now();
        let instance = self.0.instantiate(&mut store).unwrap();
        let init = instance.get_typed_func::<(), ()>(&mut store, "wapc_init").unwrap();
        init.call(&mut store, ()).unwrap();
        let call = instance.get_typed_func::<_, u32>(&mut store, "__guest_call").unwrap();
        assert_eq!(call.call(&mut store, lengths).unwrap(), 1, "the guest gave an error");
        let time = start.elapsed();

        let memory = instance.get_memory(&mut store, "memory").unwrap().data_size(&store);
        let Call { case: played, queries, answer, .. } = store.into_data();
        *case = played;
        let calls = queries.iter().map(|query| host_call(query)).collect();
        Reading {
            time,
            memory,
            answer: Answer { calls, ..serde_json::from_slice(&answer).unwrap() },
        }
    }
}

impl Call {
    fn of(Case { payload, host, lists }: &Case) -> Self {
        let case = Case { payload: payload.clone(), host: host.clone(), lists: lists.clone() };
        Self { case, queries: Vec::new(), list: Arc::default(), answer: Vec::new() }
    }
}

fn link(linker: &mut Linker<Call>) -> wasmtime_provider::wasmtime::Result<()> {
    linker.func_wrap(
        "wapc",
        "__guest_request",
        |mut caller: Caller<Call>, operation, payload| {
            let (memory, call) = parts(&mut caller);
            write(memory, operation, OPERATION);
            write(memory, payload, &call.case.payload);
        },
    )?;
    let list =
        |mut caller: Caller<Call>, _: u32, _: u32, _: u32, _: u32, _: u32, _: u32, at, length| {
            let (memory, Call { case, queries, list, .. }) = parts(&mut caller);
            let query = read(memory, at, length);
            let encode = || (case.host)(&host_call(&query)).unwrap().into();
            *list = case.lists.entry(query.clone()).or_insert_with(encode).clone();
            queries.push(query);
            1
        };
    linker.func_wrap("wapc", "__host_call", list)?;
    linker.func_wrap("wapc", "__host_response_len", |caller: Caller<Call>| {
        length(&caller.data().list)
    })?;
    linker.func_wrap("wapc", "__host_response", |mut caller: Caller<Call>, at| {
        let (memory, call) = parts(&mut caller);
        write(memory, at, &call.list);
    })?;
    linker.func_wrap("wapc", "__guest_response", |mut caller: Caller<Call>, at, length| {
        let (memory, call) = parts(&mut caller);
        call.answer = read(memory, at, length);
    })?;
    Ok(())
}

fn host_call(query: &[u8]) -> HostCall {
    let query: Value = serde_json::from_slice(query).unwrap();
    let narrowed_by = ["namespace", "name"].iter().rposition(|field| query[field].is_string());
    HostCall { capability: CAPABILITIES[narrowed_by.map_or(0, |it| it + 1)].into(), query }
}

fn parts<'a>(caller: &'a mut Caller<Call>) -> (&'a mut [u8], &'a mut Call) {
    caller.get_export("memory").unwrap().into_memory().unwrap().data_and_store_mut(caller)
}

fn read(memory: &[u8], at: u32, length: u32) -> Vec<u8> {
    memory[at as usize..][..length as usize].to_vec()
}

fn write(memory: &mut [u8], at: u32, bytes: &[u8]) {
    memory[at as usize..][..bytes.len()].copy_from_slice(bytes);
}

fn length(bytes: &[u8]) -> u32 {
    bytes.len().try_into().unwrap()
}

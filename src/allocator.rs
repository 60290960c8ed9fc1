//! The heap of one request.
//!
//! A plan makes thousands of small blocks, and its instance is thrown away after it. So small blocks
//! are cut from a chunk one after another, and never merged. A freed one is used again for the same
//! size, or a flood of Certificates would take many times the memory that it needs at once.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    ptr::null_mut,
};

/// The size of each small block is a multiple of this, and so is its address.
const STEP: usize = 16;
const SIZES: usize = 64;
const CHUNK: Layout = Layout::new::<[u128; 256 * 1024 / STEP]>();

#[global_allocator]
static HEAP: Heap =
    Heap { unused: Cell::new((null_mut(), 0)), freed: [const { Cell::new(null_mut()) }; SIZES] };

struct Heap {
    /// The start and the length of what is left of the latest chunk.
    unused: Cell<(*mut u8, usize)>,
    /// For each size, the latest block that was freed. It holds the address of the one before.
    freed: [Cell<*mut u8>; SIZES],
}

// SAFETY: this module is compiled only for WebAssembly with no threads.
unsafe impl Sync for Heap {}

impl Heap {
    /// `None` for a block that is the system's.
    fn freed(&self, layout: Layout) -> Option<&Cell<*mut u8>> {
        self.freed.get((layout.size() - 1) / STEP).filter(|_| layout.align() <= STEP)
    }

    fn cut(&self, size: usize) -> *mut u8 {
        let (start, length) = match self.unused.get() {
            // SAFETY: a chunk is not empty.
            (_, length) if length < size => (unsafe { System.alloc(CHUNK) }, CHUNK.size()),
            unused => unused,
        };
        if !start.is_null() {
            self.unused.set((start.wrapping_add(size), length - size));
        }
        start
    }
}

// SAFETY: a small block is in no other's part of a chunk, and is in a list only while it is free. It
// has room for an address. Callers give the layout that a block was made with, so it goes back to
// where it came from.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(freed) = self.freed(layout) else { return unsafe { System.alloc(layout) } };
        match freed.get() {
            block if block.is_null() => self.cut(layout.size().next_multiple_of(STEP)),
            block => freed.replace(unsafe { block.cast::<*mut u8>().read_unaligned() }),
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match self.freed(layout) {
            Some(freed) => unsafe { block.cast::<*mut u8>().write_unaligned(freed.replace(block)) },
            None => unsafe { System.dealloc(block, layout) },
        }
    }
}

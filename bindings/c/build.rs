//! Gives the shared library a name of its own, so that a program finds it wherever it is installed.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let argument = match env::var("CARGO_CFG_TARGET_OS").unwrap_or_default().as_str() {
        "linux" => "-soname,libtickwright_c.so",
        // Newer devices have pages of 16 kB.
        "android" => "-soname,libtickwright_c.so,-z,max-page-size=16384",
        "macos" | "ios" => "-install_name,@rpath/libtickwright_c.dylib",
        _ => return,
    };
    println!("cargo::rustc-link-arg-cdylib=-Wl,{argument}");
}

//! Without this, a program on macOS would look for the library in the folder that it was built in.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libmouthpiece.dylib");
    }
}

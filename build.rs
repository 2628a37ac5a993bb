fn main() {
    // The macro that embeds the translations does not tell Cargo of them.
    println!("cargo::rerun-if-changed=locales");
}

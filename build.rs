//! Packs the CMU Pronouncing Dictionary as sorted text. The crate's own table of pointers would be
//! three times the size, and would have to be relocated at every start of the program.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "analysis")]
    write_dictionary();
}

/// A line is a word and its phones. A word with several pronunciations has several lines.
#[cfg(feature = "analysis")]
fn write_dictionary() {
    let mut entries: Vec<_> = arpabet_cmudict::CMU_DICT.entries().collect();
    // `word(1)` is a further pronunciation of `word`.
    entries.sort_by_key(|&(key, _)| key.split_once('(').unwrap_or((key, "")));
    let mut text = String::new();
    for (key, phones) in entries {
        let word = key.split('(').next().unwrap_or(key);
        if word.starts_with(|first: char| first.is_ascii_lowercase() || first == '\'') {
            let phones: Vec<_> = phones.iter().map(|phone| phone.to_str()).collect();
            text += &format!("{word} {}\n", phones.join(" "));
        }
    }
    let folder = std::env::var_os("OUT_DIR").expect("Cargo sets it");
    std::fs::write(std::path::Path::new(&folder).join("dictionary.txt"), text).expect("OUT_DIR is writable");
}

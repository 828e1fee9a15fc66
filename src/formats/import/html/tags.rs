//! What the HTML standard says of elements and their attributes.

use html5gum::StartTag;

pub(super) fn attribute<'a>(tag: &'a StartTag<()>, name: &str) -> Option<&'a str> {
    str::from_utf8(tag.attributes.get(name.as_bytes())?).ok()
}

/// The digits that the attribute starts with, as a browser reads `2px`.
pub(super) fn span(tag: &StartTag<()>, name: &str, most: u32) -> Option<u16> {
    let value = attribute(tag, name)?.trim_start().trim_start_matches('+');
    let digits = value.split(|c: char| !c.is_ascii_digit()).next();
    let lines = digits
        .filter(|digits| !digits.is_empty())?
        .parse()
        .unwrap_or(most);
    Some(lines.min(most) as u16)
}

pub(super) fn is_table_part(name: &str) -> bool {
    matches!(
        name,
        "thead" | "tbody" | "tfoot" | "tr" | "td" | "th" | "caption"
    )
}

pub(super) fn is_block(name: &str) -> bool {
    const BLOCKS: &str = "address article aside blockquote center dd details div dl dt fieldset \
        figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary ul";
    BLOCKS.split(' ').any(|block| block == name)
}

pub(super) fn is_void(name: &str) -> bool {
    const VOID: &str = "area base br col embed frame hr img input link meta param source track wbr";
    VOID.split(' ').any(|void| void == name)
}

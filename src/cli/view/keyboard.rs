//! Reading keys and the mouse, so that the view gets the same events on every system.
//!
//! They are read on a thread of their own, so that Ctrl-C reaches a command that is running.

use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::Sender;
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyModifiers, MouseEventKind};

/// How long the keyboard's thread may outlive the view.
const POLL: Duration = Duration::from_millis(25);
/// The wait for what was typed just before the view closed. Given no time, crossterm does not look.
const LAST_POLL: Duration = Duration::from_millis(10);
/// A long paste reaches a Windows console in parts, with no longer a pause than this between them.
const PAUSE_IN_PASTE: Duration = Duration::from_millis(30);

/// Sends on every event until `is_closing` is set. A Ctrl-C also sets `stop`.
pub(super) fn read(
    events: &Sender<Event>,
    is_closing: &AtomicBool,
    stop: &AtomicBool,
) -> io::Result<()> {
    loop {
        let is_last_look = is_closing.load(SeqCst);
        if !event::poll(if is_last_look { LAST_POLL } else { POLL })? {
            if is_last_look {
                return Ok(());
            }
            continue;
        }
        let read = if cfg!(windows) {
            from_windows_console(read_burst()?)
        } else {
            from_terminal(event::read()?)
        };
        for event in read {
            if is_control(&event, 'c') {
                stop.store(true, SeqCst);
            }
            events.send(event).map_err(io::Error::other)?;
        }
    }
}

pub(super) fn is_control(event: &Event, letter: char) -> bool {
    event.as_key_press_event().is_some_and(|key| {
        key.code == KeyCode::Char(letter) && key.modifiers == KeyModifiers::CONTROL
    })
}

/// The character that a key types, if it types one.
pub(super) fn typed_by(event: &Event) -> Option<char> {
    let key = event.as_key_press_event()?;
    match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
        (KeyCode::Char(c), false) => Some(c),
        (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => Some('\n'),
        (KeyCode::Tab, false) => Some('\t'),
        _ => None,
    }
}

/// A key that is let go, or a mouse that moves with no button down, asks for nothing.
fn is_idle(event: &Event) -> bool {
    let is_hovering = matches!(event, Event::Mouse(mouse) if mouse.kind == MouseEventKind::Moved);
    is_hovering || event.is_key_release()
}

/// In a terminal, Esc and a key that follows it closely arrive as that key with Alt.
fn from_terminal(event: Event) -> Vec<Event> {
    match event {
        _ if is_idle(&event) => Vec::new(),
        Event::Key(mut key)
            if key.modifiers.contains(KeyModifiers::ALT)
                && matches!(key.code, KeyCode::Char(_) | KeyCode::Enter) =>
        {
            key.modifiers -= KeyModifiers::ALT;
            vec![Event::Key(KeyCode::Esc.into()), Event::Key(key)]
        }
        _ => vec![event],
    }
}

/// All the events that are waiting. Keys that a person presses come one at a time.
fn read_burst() -> io::Result<Vec<Event>> {
    let (mut burst, mut presses) = (Vec::new(), 0);
    loop {
        let event = event::read()?;
        presses += usize::from(event.is_key_press());
        burst.push(event);
        let patience = match presses {
            0 | 1 => Duration::ZERO,
            _ => PAUSE_IN_PASTE,
        };
        if !event::poll(patience)? {
            return Ok(burst);
        }
    }
}

/// A Windows console does not mark a paste: it presses a key for each character, all at once. So
/// different characters in one burst are a paste. The same one again and again is a key held down.
fn from_windows_console(burst: Vec<Event>) -> Vec<Event> {
    let wanted = burst.into_iter().filter(|event| !is_idle(event));
    let mut events: Vec<Event> = wanted.map(without_alt_gr).collect();
    let text: String = events.iter().filter_map(typed_by).collect();
    let first = text.chars().next();
    if text.chars().any(|c| Some(c) != first) {
        events.retain(|event| typed_by(event).is_none());
        events.push(Event::Paste(text));
    }
    events
}

/// Windows reports AltGr as Ctrl and Alt, together with the character that it gave: `[` for AltGr+8
/// on a German keyboard. No keyboard needs AltGr for a to z or a digit, so those are real chords.
fn without_alt_gr(mut event: Event) -> Event {
    let alt_gr = KeyModifiers::CONTROL | KeyModifiers::ALT;
    if let Event::Key(key) = &mut event
        && key.modifiers.contains(alt_gr)
        && matches!(key.code, KeyCode::Char(c) if !c.is_ascii_alphanumeric())
    {
        key.modifiers -= alt_gr;
    }
    event
}

#[cfg(test)]
mod tests {
    use crossterm::event::{KeyEvent, KeyEventKind};

    use super::*;

    const ALT_GR: KeyModifiers = KeyModifiers::CONTROL.union(KeyModifiers::ALT);

    fn press(c: char, modifiers: KeyModifiers) -> Event {
        Event::Key(KeyEvent::new(KeyCode::Char(c), modifiers))
    }

    /// As a Windows console gives them: each key goes down and comes up.
    fn strokes(text: &str) -> Vec<Event> {
        let mut events = Vec::new();
        for c in text.chars() {
            let (code, modifiers) = match c {
                '\r' => (KeyCode::Enter, KeyModifiers::NONE),
                '[' | '€' => (KeyCode::Char(c), ALT_GR),
                _ => (KeyCode::Char(c), KeyModifiers::NONE),
            };
            for kind in [KeyEventKind::Press, KeyEventKind::Release] {
                events.push(Event::Key(KeyEvent::new_with_kind(code, modifiers, kind)));
            }
        }
        events
    }

    #[test]
    fn alt_gr_gives_its_character_and_a_chord_with_a_letter_stays_a_chord() {
        for c in ['[', '€'] {
            let events = from_windows_console(strokes(&c.to_string()));
            assert_eq!(events, [press(c, KeyModifiers::NONE)]);
        }
        let chord = vec![press('d', ALT_GR)];
        assert_eq!(from_windows_console(chord.clone()), chord);
    }

    #[test]
    fn a_burst_of_characters_is_a_paste_unless_it_is_one_key_held_down() {
        for text in ["tea\rrum\r", "u\r", "[a] 5 €"] {
            let paste = Event::Paste(text.replace('\r', "\n"));
            assert_eq!(from_windows_console(strokes(text)), [paste]);
        }
        let held = vec![press('j', KeyModifiers::NONE); 3];
        assert_eq!(from_windows_console(strokes("jjj")), held);
    }

    #[test]
    fn in_a_terminal_a_key_with_alt_is_esc_and_then_that_key() {
        let keys = [
            Event::Key(KeyCode::Esc.into()),
            press('q', KeyModifiers::NONE),
        ];
        assert_eq!(from_terminal(press('q', KeyModifiers::ALT)), keys);
    }
}

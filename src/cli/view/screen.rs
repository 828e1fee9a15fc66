//! Taking the whole terminal, and giving it back as it was: on leaving, on a panic and on a signal.
//!
//! Keys are read on a thread of their own, so that Ctrl-C reaches a command that is running.

use std::io::{self, BufWriter, Stdout};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::{cursor, execute, terminal};
use ratatui::Frame;
use ratatui::backend::{Backend, CrosstermBackend};

use crate::base::progress::Progress;

/// How long the keyboard's thread may outlive the view.
const POLL: Duration = Duration::from_millis(25);
/// The wait for what was typed just before the view closed. Given no time, crossterm does not look.
const LAST_POLL: Duration = Duration::from_millis(10);
/// Enough for a frame to go out in one write.
const FRAME_BYTES: usize = 1 << 18;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub(super) struct FullScreen {
    terminal: ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>,
    events: Receiver<Event>,
    /// An event that has been received, and not yet handed on.
    next: Option<Event>,
    keyboard: Option<JoinHandle<()>>,
    is_closing: Arc<AtomicBool>,
    progress: Progress,
    /// Whether the Ctrl-C that is on its way has done its job already.
    has_interrupted: bool,
}

pub(super) enum Waited {
    Event(Event),
    Nothing,
    /// The screen is to be drawn again.
    Resumed,
    /// The terminal is gone, or a signal has asked to stop.
    Ended,
}

impl FullScreen {
    pub(super) fn take(progress: Progress) -> io::Result<FullScreen> {
        let out = BufWriter::with_capacity(FRAME_BYTES, io::stdout());
        let (sender, events) = channel();
        let mut screen = FullScreen {
            terminal: ratatui::Terminal::new(CrosstermBackend::new(out))?,
            events,
            next: None,
            keyboard: None,
            is_closing: Arc::default(),
            progress,
            has_interrupted: false,
        };
        #[cfg(unix)]
        give_back_on_signals()?;
        enter()?;
        // crossterm hears of a resize only from its first poll on, so that comes before any frame.
        event::poll(Duration::ZERO)?;
        screen.forget_contents()?;
        let (is_closing, stop) = (screen.is_closing.clone(), screen.progress.stop_flag());
        let read = move || {
            // On an error the sender is dropped, which ends the view.
            let _ = read_keys(&sender, &is_closing, &stop);
        };
        screen.keyboard = Some(std::thread::Builder::new().spawn(read)?);
        Ok(screen)
    }

    /// `draw` returns whether it has put the cursor on the last line. That is where the progress
    /// bar appears.
    pub(super) fn draw(&mut self, draw: impl FnOnce(&mut Frame) -> bool) -> io::Result<()> {
        let mut has_cursor = false;
        let area = self.terminal.draw(|frame| has_cursor = draw(frame))?.area;
        if !has_cursor {
            self.terminal
                .set_cursor_position((0, area.height.saturating_sub(1)))?;
        }
        self.terminal.backend_mut().flush()
    }

    /// Makes the next frame be drawn in full.
    pub(super) fn forget_contents(&mut self) -> io::Result<()> {
        let size = self.terminal.size()?;
        self.terminal.resize(size.into())
    }

    pub(super) fn has_input(&mut self) -> bool {
        self.next = self.next.take().or_else(|| self.events.try_recv().ok());
        self.next.is_some()
    }

    pub(super) fn wait(&mut self, most: Duration) -> io::Result<Waited> {
        let event = match self
            .next
            .take()
            .map_or_else(|| self.events.recv_timeout(most), Ok)
        {
            Ok(event) => event,
            Err(RecvTimeoutError::Timeout) if self.progress.check().is_ok() => {
                return Ok(Waited::Nothing);
            }
            Err(_) => return Ok(Waited::Ended),
        };
        if is_control(&event, 'c') {
            self.progress.reset();
            if std::mem::take(&mut self.has_interrupted) {
                return Ok(Waited::Resumed);
            }
        } else if is_control(&event, 'l') {
            self.forget_contents()?;
            return Ok(Waited::Resumed);
        }
        #[cfg(unix)]
        if is_control(&event, 'z') {
            give_back();
            signal_hook::low_level::raise(signal_hook::consts::SIGTSTP)?;
            enter()?;
            self.forget_contents()?;
            return Ok(Waited::Resumed);
        }
        Ok(Waited::Event(event))
    }

    /// After some work: a Ctrl-C during it was meant for it, and not for the view.
    pub(super) fn note_interruption(&mut self) {
        self.has_interrupted = self.progress.check().is_err();
    }

    /// Returns what was typed after the key that closed the view. It is meant for the prompt.
    pub(super) fn close(mut self) -> String {
        self.stop_reading();
        let mut typed = String::new();
        for event in self.next.take().into_iter().chain(self.events.try_iter()) {
            let Event::Key(KeyEvent {
                code, modifiers, ..
            }) = event
            else {
                continue;
            };
            match (code, modifiers.contains(KeyModifiers::CONTROL)) {
                (KeyCode::Char(c), false) => typed.push(c),
                (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => typed.push('\n'),
                _ => {}
            }
        }
        typed
    }

    fn stop_reading(&mut self) {
        self.is_closing.store(true, SeqCst);
        if let Some(keyboard) = self.keyboard.take() {
            let _ = keyboard.join();
        }
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        self.stop_reading();
        give_back();
    }
}

fn read_keys(events: &Sender<Event>, is_closing: &AtomicBool, stop: &AtomicBool) -> io::Result<()> {
    loop {
        let is_last_look = is_closing.load(SeqCst);
        if !event::poll(if is_last_look { LAST_POLL } else { POLL })? {
            if is_last_look {
                return Ok(());
            }
            continue;
        }
        let mut event = event::read()?;
        // Esc and a key that follows it closely arrive as that key with Alt.
        if let Event::Key(key) = &mut event
            && key.modifiers.contains(KeyModifiers::ALT)
            && matches!(key.code, KeyCode::Char(_) | KeyCode::Enter)
            && cfg!(unix)
        {
            key.modifiers -= KeyModifiers::ALT;
            let escape = Event::Key(KeyCode::Esc.into());
            events.send(escape).map_err(io::Error::other)?;
        }
        if is_control(&event, 'c') {
            stop.store(true, SeqCst);
        }
        if !event.is_key_release() {
            events.send(event).map_err(io::Error::other)?;
        }
    }
}

fn is_control(event: &Event, letter: char) -> bool {
    event.as_key_press_event().is_some_and(|key| {
        key.code == KeyCode::Char(letter) && key.modifiers == KeyModifiers::CONTROL
    })
}

fn enter() -> io::Result<()> {
    IS_TAKEN.store(true, SeqCst);
    terminal::enable_raw_mode()?;
    execute!(
        io::stdout(),
        terminal::EnterAlternateScreen,
        event::EnableBracketedPaste
    )
}

/// If this fails, the terminal is gone.
fn give_back() {
    if IS_TAKEN.swap(false, SeqCst) {
        let _ = terminal::disable_raw_mode();
        let _ = execute!(
            io::stdout(),
            event::DisableBracketedPaste,
            terminal::LeaveAlternateScreen,
            cursor::Show
        );
    }
}

/// Gives the terminal back before a panic's message is printed, which would vanish with the view.
pub(in crate::cli) fn give_back_on_panic() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        give_back();
        usual(panic);
    }));
}

/// These signals still end the program at once, even in a long command.
#[cfg(unix)]
fn give_back_on_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGQUIT, SIGTERM};

    static IS_WATCHING: AtomicBool = AtomicBool::new(false);
    if IS_WATCHING.swap(true, SeqCst) {
        return Ok(());
    }
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGQUIT, SIGTERM])?;
    std::thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            // No frame may follow.
            let _output = IS_TAKEN.load(SeqCst).then(|| io::stdout().lock());
            give_back();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

//! Taking the whole terminal, and giving it back as it was: on leaving, on a panic and on a signal.

use std::io::{self, BufWriter, Stdout};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use crossterm::event::{self, Event};
use crossterm::{cursor, execute, terminal};
use ratatui_core::buffer::Buffer;
use ratatui_core::layout::Rect as Area;

use super::keyboard::{self, is_control, typed_by};
use super::painter::FramePainter;
use crate::base::progress::Progress;

/// Enough for a frame to go out in one write.
const FRAME_BYTES: usize = 1 << 18;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub(super) struct FullScreen {
    painter: FramePainter<BufWriter<Stdout>>,
    events: Receiver<Event>,
    /// An event that has been received, and not yet handed on.
    next: Option<Event>,
    keyboard: Option<JoinHandle<()>>,
    is_closing: Arc<AtomicBool>,
    progress: Progress,
    /// Whether a Ctrl-C has just stopped a command. Its key event, still to come, is then ignored.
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
            painter: FramePainter::new(out),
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
        let (is_closing, stop) = (screen.is_closing.clone(), screen.progress.stop_flag());
        let read = move || {
            // On an error the sender is dropped, which ends the view.
            let _ = keyboard::read(&sender, &is_closing, &stop);
        };
        screen.keyboard = Some(std::thread::Builder::new().spawn(read)?);
        Ok(screen)
    }

    /// `draw` fills a frame, and returns the column of the last line where something is being typed.
    pub(super) fn draw(&mut self, draw: impl FnOnce(&mut Buffer) -> Option<u16>) -> io::Result<()> {
        let (columns, lines) = terminal::size()?;
        let mut frame = Buffer::empty(Area::new(0, 0, columns, lines));
        let typing_at = draw(&mut frame);
        self.painter.paint(frame, typing_at)
    }

    /// Makes the next frame be drawn in full.
    pub(super) fn forget_contents(&mut self) {
        self.painter.forget();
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
            self.forget_contents();
            return Ok(Waited::Resumed);
        }
        #[cfg(unix)]
        if is_control(&event, 'z') {
            give_back();
            signal_hook::low_level::raise(signal_hook::consts::SIGTSTP)?;
            enter()?;
            self.forget_contents();
            return Ok(Waited::Resumed);
        }
        if matches!(event, Event::Resize(..)) {
            self.forget_contents();
        }
        Ok(Waited::Event(event))
    }

    /// After some work: a Ctrl-C during it was meant for it, and not for the view.
    pub(super) fn note_interruption(&mut self) {
        self.has_interrupted = self.progress.check().is_err();
    }

    /// Returns what was typed after the key that closed the view. It is meant for the prompt.
    pub(super) fn close(mut self) -> String {
        // Whatever the mouse still reports is read here, and not by the prompt.
        let _ = execute!(io::stdout(), event::DisableMouseCapture);
        self.stop_reading();
        let events = self.next.take().into_iter().chain(self.events.try_iter());
        let typed = events.filter_map(|event| typed_by(&event));
        typed.filter(|&c| c != '\t').collect()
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

/// Lines do not wrap, so that an emoji that is wider than expected cannot spill into the next one.
fn enter() -> io::Result<()> {
    IS_TAKEN.store(true, SeqCst);
    terminal::enable_raw_mode()?;
    execute!(
        io::stdout(),
        terminal::EnterAlternateScreen,
        terminal::DisableLineWrap,
        event::EnableMouseCapture
    )?;
    // An old Windows console refuses this, and no Windows console marks a paste anyway.
    if !cfg!(windows) {
        execute!(io::stdout(), event::EnableBracketedPaste)?;
    }
    Ok(())
}

/// If this fails, the terminal is gone.
fn give_back() {
    if IS_TAKEN.swap(false, SeqCst) {
        // On Windows, letting the mouse go restores the mode from when it was taken, which was raw.
        let _ = execute!(io::stdout(), event::DisableMouseCapture);
        let _ = terminal::disable_raw_mode();
        let _ = execute!(
            io::stdout(),
            event::DisableBracketedPaste,
            terminal::EnableLineWrap,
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
            // Hold standard output, so that no frame is drawn after the terminal is given back.
            let _output = IS_TAKEN.load(SeqCst).then(|| io::stdout().lock());
            give_back();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

//! Where a log's bytes are kept.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use super::lock::Lock;

pub trait Storage: Send {
    fn read_from_start(&mut self) -> io::Result<Box<dyn Read + '_>>;
    /// Returns once the bytes would outlast a power cut. After an error, any part of them may be there.
    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()>;
    fn truncate(&mut self, length: u64) -> io::Result<()>;
}

pub struct LockedFile {
    file: File,
    _lock: Lock,
}

impl LockedFile {
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display();
        ensure!(!path.exists() || path.is_file(), "{name} is not a file: name another with --log");
        let failure = |cause| anyhow!("cannot open {name} ({cause}): name another with --log");
        let lock = Lock::beside(path)
            .map_err(failure)?
            .with_context(|| format!("another Kibitz is writing {name}: stop it, or name another log with --log"))?;
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path).map_err(failure)?;
        Ok(Self { file, _lock: lock })
    }
}

impl Storage for LockedFile {
    fn read_from_start(&mut self) -> io::Result<Box<dyn Read + '_>> {
        self.file.rewind()?;
        Ok(Box::new(&self.file))
    }

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.write_all(bytes)?;
        self.file.sync_data()
    }

    fn truncate(&mut self, length: u64) -> io::Result<()> {
        self.file.set_len(length)
    }
}

#[cfg(test)]
pub mod memory {
    use std::sync::Arc;

    use parking_lot::Mutex;

    use super::*;

    /// A file whose disk a test can fill. Clones are the same file.
    #[derive(Clone, Default)]
    pub struct Memory {
        pub bytes: Arc<Mutex<Vec<u8>>>,
        /// While the disk is full: the share of each write that still gets there, from 0 to 1.
        pub failing: Arc<Mutex<Option<f64>>>,
    }

    impl Memory {
        pub fn holding(bytes: &[u8]) -> Self {
            Self { bytes: Arc::new(Mutex::new(bytes.into())), ..Self::default() }
        }
    }

    impl Storage for Memory {
        fn read_from_start(&mut self) -> io::Result<Box<dyn Read + '_>> {
            Ok(Box::new(io::Cursor::new(self.bytes.lock().clone())))
        }

        fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
            let failing = *self.failing.lock();
            let mut file = self.bytes.lock();
            let mut cursor = io::Cursor::new(&mut *file);
            cursor.set_position(offset);
            cursor.write_all(&bytes[..(failing.unwrap_or(1.0) * bytes.len() as f64) as usize])?;
            failing.map_or(Ok(()), |_| Err(io::ErrorKind::StorageFull.into()))
        }

        fn truncate(&mut self, length: u64) -> io::Result<()> {
            self.bytes.lock().truncate(length as usize);
            Ok(())
        }
    }
}

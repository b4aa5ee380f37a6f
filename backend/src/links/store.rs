//! The table of links, in SQLite or PostgreSQL. Both run the same statements, but to measure it.

use std::time::Duration;

use sqlx::any::{AnyPoolOptions, AnyRow};
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AnyPool, Executor, Row, SqlSafeStr};
use tokio::sync::OnceCell;

use super::{Link, Location, is_id};
use crate::config::megabytes;

/// The name and the statements of each version of the database, from version 1.
const MIGRATIONS: &[(&str, &str)] = &[("links", include_str!("../../migrations/0001_links.sql"))];

const CONNECTIONS: u32 = 4;
const CONNECT_TIME: Duration = Duration::from_secs(3);
const STATEMENT_TIME: Duration = Duration::from_secs(15);

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the disk of the link database is full")]
    Full,
    #[error("the link database has reached its limit of {0} MB, which is the setting database_mb")]
    OverLimit(u32),
    #[error("the link database cannot be used")]
    Unavailable(#[source] sqlx::Error),
    #[error("another link already has this id")]
    Collision,
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        /// `SQLITE_FULL`, and PostgreSQL's `disk_full`.
        const FULL: [&str; 2] = ["13", "53100"];
        let code = error.as_database_error().and_then(|error| error.code());
        if code.is_some_and(|code| FULL.contains(&&*code)) {
            Self::Full
        } else {
            Self::Unavailable(error)
        }
    }
}

/// It connects and migrates when first used, so a server outlasts an outage at any time.
pub struct Store {
    location: Location,
    pool: AnyPool,
    migrated: OnceCell<()>,
}

impl Store {
    pub fn new(location: Location) -> Result<Self, sqlx::Error> {
        sqlx::any::install_default_drivers();
        let mut options =
            AnyPoolOptions::new().max_connections(CONNECTIONS).acquire_timeout(CONNECT_TIME);
        if let Location::Sqlite(_) = location {
            // Readers do not wait for a writer, and a commit is on the disk before it returns.
            const PRAGMAS: &str =
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON";
            options = options.after_connect(|connection, _| {
                Box::pin(async move { connection.execute(PRAGMAS).await.map(drop) })
            });
        }
        Ok(Self {
            pool: options.connect_lazy(&location.url())?,
            location,
            migrated: OnceCell::new(),
        })
    }

    /// Makes the database ready, if it is not yet.
    pub async fn ready(&self) -> Result<(), StoreError> {
        self.run(async { Ok(()) }).await
    }

    async fn migrate(&self) -> Result<(), sqlx::Error> {
        if let Location::Sqlite(path) = &self.location {
            std::fs::create_dir_all(path.parent().unwrap_or(path))?;
        }
        let migration = |(&(name, sql), version): (&(&'static str, &'static str), i64)| {
            Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
        };
        let mut migrator =
            Migrator::with_migrations(MIGRATIONS.iter().zip(1..).map(migration).collect());
        // During a rolling upgrade, a newer replica may have gone further than we can.
        Ok(migrator.set_ignore_missing(true).run(&self.pool).await?)
    }

    async fn run<T>(
        &self,
        statement: impl Future<Output = sqlx::Result<T>>,
    ) -> Result<T, StoreError> {
        let work = async {
            self.migrated.get_or_try_init(|| self.migrate()).await?;
            statement.await
        };
        let late = |elapsed| Err(std::io::Error::from(elapsed).into());
        Ok(tokio::time::timeout(STATEMENT_TIME, work).await.unwrap_or_else(late)?)
    }

    /// Returns once the link is committed. One that was ever made here stays so.
    pub async fn put(&self, link: &Link) -> Result<(), StoreError> {
        let insert = sqlx::query(
            "INSERT INTO links (id, document, made_here, created) VALUES ($1, $2, $3, $4)
             ON CONFLICT (id) DO UPDATE SET made_here = links.made_here | excluded.made_here
             WHERE links.document = excluded.document",
        );
        let insert = insert.bind(&link.id).bind(&link.document).bind(i64::from(link.made_here));
        let done = self.run(insert.bind(link.created).execute(&self.pool)).await?;
        if done.rows_affected() == 0 { Err(StoreError::Collision) } else { Ok(()) }
    }

    /// The same, unless the link is new and would take the database past `limit` megabytes.
    pub async fn put_within(&self, limit: u32, link: &Link) -> Result<(), StoreError> {
        let fits = self.size().await? + link.document.len() as u64 <= megabytes(limit);
        if fits || self.get(&link.id).await?.is_some() {
            self.put(link).await
        } else {
            Err(StoreError::OverLimit(limit))
        }
    }

    /// The bytes in use, by the database's own account, which costs no scan.
    async fn size(&self) -> Result<u64, StoreError> {
        let select = sqlx::query_scalar(match self.location {
            Location::Sqlite(_) => {
                "SELECT (page_count - freelist_count) * page_size
                 FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
            }
            Location::Postgres(_) => "SELECT pg_total_relation_size('links')",
        });
        self.run(select.fetch_one(&self.pool)).await.map(i64::unsigned_abs)
    }

    pub async fn get(&self, id: &str) -> Result<Option<Link>, StoreError> {
        if !is_id(id) {
            return Ok(None);
        }
        let select =
            sqlx::query("SELECT id, document, made_here, created FROM links WHERE id = $1");
        self.run(select.bind(id).try_map(link).fetch_optional(&self.pool)).await
    }

    /// The next few links after `id`, in the order of their ids.
    pub async fn after(&self, id: &str) -> Result<Vec<Link>, StoreError> {
        let select = sqlx::query(
            "SELECT id, document, made_here, created FROM links WHERE id > $1 ORDER BY id LIMIT 32",
        );
        self.run(select.bind(id).try_map(link).fetch_all(&self.pool)).await
    }

    /// Returns whether there was such a link.
    pub async fn delete(&self, id: &str) -> Result<bool, StoreError> {
        let delete = sqlx::query("DELETE FROM links WHERE id = $1").bind(id);
        Ok(self.run(delete.execute(&self.pool)).await?.rows_affected() > 0)
    }

    /// Lets SQLite fold its log into the database file.
    pub async fn close(&self) {
        self.pool.close().await;
    }
}

fn link(row: AnyRow) -> sqlx::Result<Link> {
    Ok(Link {
        id: row.try_get("id")?,
        created: row.try_get("created")?,
        made_here: row.try_get::<i64, _>("made_here")? != 0,
        document: row.try_get("document")?,
    })
}

"""`observer new-recovery-key`: for when someone else may have seen the old one. The key goes to standard output."""

import argparse
from functools import cache

from mi_observer.app.commands.model_flags import Commands


def register(commands: Commands) -> None:
    parser = commands.add_parser("new-recovery-key", help="replace the library's key, and print the new recovery key")
    parser.set_defaults(run=run)


def run(_flags: argparse.Namespace) -> int:
    from mi_observer.app.commands.unlocking import ask_secret, tell, unlocked

    with unlocked(ask=(ask_once := cache(ask_secret))) as workspace:
        before = workspace.preferences.recovery_key
        try:
            workspace.renew_key(workspace.access.passphrase_by(ask_once)).raise_failure()
        finally:  # even if it was cut short, the new key is by then the only way in
            if (key := workspace.preferences.recovery_key) != before:
                print(key, flush=True)
                tell(f"Keep this recovery key somewhere safe. {workspace.OLD_BACKUPS}")
    return 0

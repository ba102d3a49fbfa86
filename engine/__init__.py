"""Everything that is true without a screen. Imports no Qt."""

VERSION = "0.1.0"

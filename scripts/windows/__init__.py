"""Builds the Windows installer on Debian, and checks it under Wine."""

"""Drawings and exports of finished results. Nothing here runs an algorithm."""

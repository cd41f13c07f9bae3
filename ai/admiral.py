"""The strongest all-rounder."""

from ftsim.ai import nose_on

helm = nose_on.helm

"""The files of programs in which people code by ear: ELAN and CACTI. docs/study-data.md is the manual."""

@tool
class_name MouthpieceLine
extends Resource
## A line that Mouthpiece exported as an .mpline file, with its acting, cues and keys.

## The file's text.
@export_storage var json := ""

"""The sizes at which the picture models read. The shipped graphs are exported for them."""

DETECTOR_PIXELS = 384 * 512
CROP = (112, 224)  # Width and height. DINOv2's patches are 14 pixels square.
PATCH = 14
DESCRIBED_CROP = (160, 160)
GIST_WIDTH = 768
PHRASE_PIECES = 64  # SigLIP was trained on text padded to this length, and needs it.
WORKING_SIDE = 1024  # A photo is decoded to at most this on its longer side.
FRAME_SIDE = 768  # And a frame of video to this.
SIGLIP_SCALE = 40  # Brings differences between its cosines to about one.

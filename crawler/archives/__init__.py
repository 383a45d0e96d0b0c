"""What public-inbox, HyperKitty and Pipermail are asked, and how their answers are read."""

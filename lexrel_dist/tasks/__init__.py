"""What runs inside a Spark task: each function reads stored stages and fills the draft of one."""

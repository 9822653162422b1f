//! Adapts the camera rig to kiss3d's camera trait.

use kiss3d::camera::Camera3d;
use kiss3d::event::WindowEvent;
use kiss3d::glamx::Pose3;
use kiss3d::window::Canvas;
use lookalive_engine::glam::{Mat4, Vec3};

use crate::workbench::CameraRig;

pub struct Camera<'a>(pub &'a CameraRig);

impl Camera3d for Camera<'_> {
    fn handle_event(&mut self, _: &Canvas, _: &WindowEvent) {}

    fn update(&mut self, _: &Canvas) {}

    fn eye(&self) -> Vec3 {
        self.0.eye
    }

    fn view_transform(&self) -> Pose3 {
        Pose3::look_at_rh(self.0.eye, self.0.at, Vec3::Y)
    }

    fn view_transform_pair(&self, _: usize) -> (Pose3, Mat4) {
        (self.view_transform(), self.0.projection())
    }

    fn transformation(&self) -> Mat4 {
        self.0.transformation()
    }

    fn inverse_transformation(&self) -> Mat4 {
        self.0.transformation().inverse()
    }

    fn clip_planes(&self) -> (f32, f32) {
        self.0.clip_planes()
    }
}

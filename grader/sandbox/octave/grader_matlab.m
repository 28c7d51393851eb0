function grader_matlab()
  % Makes this Octave stand in for MATLAB. Call it once, before any student code.
  here = fileparts(mfilename('fullpath'));
  warning('off', 'Octave:shadowed-function');
  addpath([here '/matlab'], [here '/graphics']);
  grader_hush();
  % These scripts define the functions that are too short for a file each.
  for name = {'numbers', 'mended', 'data', 'text', 'toolboxes', 'absent'}
    source([here '/matlab/short/' name{1} '.m']);
  end
  source([here '/graphics/grader_plotting.m']);
  rng('default');
end

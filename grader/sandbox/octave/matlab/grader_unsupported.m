function varargout = grader_unsupported(what, varargin)
  % Stops at something that MATLAB may well accept, so that a person decides. `what` is a format for the rest.
  error('grader:unsupported', '%s is not available under Octave.', sprintf(what, varargin{:}));
end

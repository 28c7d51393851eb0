function grader_define(names, body)
  % Defines a function for each of the space-separated names. In `body`, NAME stands for its name.
  template = ['function varargout = NAME(varargin), ' body '; end; '];
  for name = regexp(names, '\S+', 'match')
    eval(strrep(template, 'NAME', name{1}));
  end
end
